"""The parts of the Sphinx extension. `mathlib.book.extension` registers them."""
