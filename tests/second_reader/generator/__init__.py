"""Seeded random programs for the checker. A program is a list of lines of Python."""
