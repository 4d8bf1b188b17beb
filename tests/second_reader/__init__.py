"""A second reader of the checker's language, and a generator of programs to put to both."""
