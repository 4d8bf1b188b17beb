// The search page: every section that holds all the words, the best first. The page holds BOOK_PAGES.
{
  const query = new URLSearchParams(location.search).get("q") ?? "";
  const patterns = patternsFor(query);
  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  // A word counts for most in a title, and for less each time that it is repeated.
  const score = ({ title, text }, page) => {
    const count = (words, pattern) => words.match(pattern)?.length ?? 0;
    const each = patterns.map((p) => 5 * Math.sign(count(title, p)) + Math.log1p(count(text, p)));
    if (!each.length || each.includes(0)) return 0;
    const phrase = 2 * (patterns.length > 1 && text.toLowerCase().includes(query.trim().toLowerCase()));
    return each.reduce((sum, part) => sum + part, phrase) * (page.includes("appendices/") ? 0.5 : 1);
  };

  const excerpt = (text) => {
    const phrase = text.toLowerCase().indexOf(query.trim().toLowerCase());
    const at = phrase >= 0 ? phrase : text.search(patterns[0]);
    const start = at > 60 ? text.lastIndexOf(" ", at - 60) + 1 : 0;
    const end = text.indexOf(" ", start + 200);
    return (start ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
  };

  const item = ({ page, chapter, section }) => {
    const href = `${page}?${new URLSearchParams({ highlight: query, in: section.anchor })}`;
    const name = section === chapter ? section.title : `${chapter.title} › ${section.title}`;
    const context = element("p", { className: "context" }, excerpt(section.text));
    markMatches(context, patterns);
    return element("li", {}, element("a", { href }, name), context);
  };

  const hits = Object.entries(BOOK_PAGES)
    .flatMap(([page, all]) => all.map((section) => ({ page, chapter: all[0], section, score: score(section, page) })))
    .filter((hit) => hit.score > 0)
    .sort((a, b) => b.score - a.score);
  for (const input of document.querySelectorAll("input")) if (input.name === "q") input.value = query;
  if (query.trim()) {
    const found = hits.length === 1 ? "1 section matches" : `${hits.length || "No"} sections match`;
    document
      .getElementById("search-results")
      .append(
        element("p", { className: "search-summary", role: "status" }, `${found} “${query}”.`),
        element("ul", { className: "search" }, ...hits.map(item)),
      );
  }
}
