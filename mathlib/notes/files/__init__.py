"""Check the formulas in Markdown, TeX and notebook files. See docs/notes.md."""

from .checking import Finding, check_document
from .documents import Document, UnusableFile, read_document

__all__ = ["Document", "Finding", "UnusableFile", "check_document", "read_document"]
