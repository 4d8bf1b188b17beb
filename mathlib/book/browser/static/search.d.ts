// extension/search.py writes this as sections.js: the sections of each page.
declare const BOOK_PAGES: Record<string, { title: string; anchor: string; text: string }[]>;
