"""The checker as a page runs it: Pyodide, SymPy and `mathlib.notes`. See docs/runtime.md."""

from mathlib.book.browser.runtime.site import available, install, setup

__all__ = ["available", "install", "setup"]
