// Finds the words of a query in a text, both for the search page and for the page that a hit opens.

// A pattern for each word of the query. An English word matches any word with the same stem, in British or
// American spelling. Chinese has no spaces, so it matches anywhere.
function patternsFor(query) {
  const words = query.toLowerCase().match(/\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}_])+/gu) ?? [];
  const keywords = words.filter((word) => !/^(a|an|and|in|is|of|s|the|to)$/.test(word));
  const wanted = keywords.length > 0 ? keywords : words;
  return wanted.map((word) => {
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
  const skipped = "svg, style, script, mjx-container, summary, details.hide, .derivation-all, .onlyprint";
  for (const text of texts.filter(({ parentElement }) => !parentElement.closest(skipped))) {
    const lastFirst = [...text.data.matchAll(any)].reverse(); // so that a mark does not move the earlier matches
    for (const match of lastFirst) {
      const range = new Range();
      range.setStart(text, match.index);
      range.setEnd(text, match.index + match[0].length);
      range.surroundContents(document.createElement("mark"));
    }
  }
  return [...root.querySelectorAll("mark")];
}
