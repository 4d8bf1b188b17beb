"""Other people's working: sheets, answers, and the requests of the site's pages. See docs/page.md."""

from .requests import respond

__all__ = ["respond"]
