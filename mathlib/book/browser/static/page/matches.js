// What a query matches. The search page and the page that a hit opens agree through these.

// A pattern for each word: the start of a word, less a common ending. Chinese matches anywhere.
function patternsFor(query) {
  const words = query.toLowerCase().match(/\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}_])+/gu) ?? [];
  const telling = words.filter((word) => !/^(a|an|and|in|is|of|s|the|to)$/.test(word));
  return (telling.length ? telling : words).map((word) => {
    if (/\p{Script=Han}/u.test(word)) return new RegExp(word, "gu");
    const stem = word.replace(/(?<=.{4})(ies|ing|ed|es|s|e|y)$/, "").replace(/i[sz](?=at|er|$)/, "i[sz]");
    return new RegExp(`(?<![a-z0-9])${stem}[a-z]*`, "giu");
  });
}

// Wraps each match in a <mark>, and returns the marks. The query never becomes markup.
function markMatches(root, patterns) {
  if (!patterns.length) return [];
  const any = new RegExp(patterns.map(({ source }) => source).join("|"), "giu");
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  const unread = "svg, style, script, mjx-container, summary, details.hide, .derivation-all, .onlyprint";
  for (const text of texts.filter(({ parentElement }) => !parentElement.closest(unread))) {
    for (const { 0: match, index } of [...text.data.matchAll(any)].reverse()) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + match.length);
      range.surroundContents(document.createElement("mark"));
    }
  }
  return [...root.querySelectorAll("mark")];
}
