// The search page. It lists every section of BOOK_PAGES that holds all the words of the query, the best first.
{
  const query = new URLSearchParams(location.search).get("q") ?? "";
  const phrase = query.trim().toLowerCase();
  const patterns = patternsFor(query);

  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  // A word counts for most in a title, and for less each time that it is repeated. A missing word gives 0.
  const score = ({ title, text }, page) => {
    let total = 0;
    for (const pattern of patterns) {
      const isInTitle = title.search(pattern) >= 0;
      const count = text.match(pattern)?.length ?? 0;
      if (!isInTitle && count === 0) return 0;
      if (isInTitle) total += 5;
      total += Math.log1p(count);
    }
    if (patterns.length > 1 && text.toLowerCase().includes(phrase)) total += 2;
    return page.includes("appendices/") ? total / 2 : total;
  };

  // About 200 characters round the first match, cut between words.
  const excerpt = (text) => {
    let position = text.toLowerCase().indexOf(phrase);
    if (position < 0) position = text.search(patterns[0]);
    const start = position > 60 ? text.lastIndexOf(" ", position - 60) + 1 : 0;
    const end = text.indexOf(" ", start + 200);
    const words = end < 0 ? text.slice(start) : `${text.slice(start, end)} …`;
    return start > 0 ? `… ${words}` : words;
  };

  const listItem = ({ page, chapter, section }) => {
    const href = `${page}?${new URLSearchParams({ highlight: query, in: section.anchor })}`;
    const name = section === chapter ? section.title : `${chapter.title} › ${section.title}`;
    const context = element("p", { className: "context" }, excerpt(section.text));
    markMatches(context, patterns);
    return element("li", {}, element("a", { href }, name), context);
  };

  const summary = (count) => {
    if (count === 0) return message("page.search-none", { query });
    if (count === 1) return message("page.search-one", { query });
    return message("page.search-many", { count, query });
  };

  const hits = [];
  for (const [page, sections] of Object.entries(BOOK_PAGES)) {
    for (const section of sections) {
      const hit = { page, chapter: sections[0], section, score: score(section, page) };
      if (hit.score > 0) hits.push(hit);
    }
  }
  hits.sort((a, b) => b.score - a.score);

  for (const input of document.querySelectorAll("input")) {
    if (input.name === "q") input.value = query;
  }
  if (phrase) {
    const results = document.getElementById("search-results");
    results.append(element("p", { className: "search-summary", role: "status" }, summary(hits.length)));
    results.append(element("ul", { className: "search" }, ...hits.map(listItem)));
  }
}
