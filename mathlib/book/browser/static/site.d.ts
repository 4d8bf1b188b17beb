// What the build gives to the scripts of every page, and of the search page.
declare const BOOK_PAGES: Record<string, { title: string; anchor: string; text: string }[]>; // from sphinx/search.py

interface Window {
  maxentMessages: Record<string, string>; // from browser/scripts.py
}
