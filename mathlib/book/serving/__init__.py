"""``maxent-book serve``: rebuild a book when a file is saved, and reload its pages."""
