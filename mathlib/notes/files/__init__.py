"""Check the formulas in Markdown, TeX and notebook files. See docs/notes.md."""
