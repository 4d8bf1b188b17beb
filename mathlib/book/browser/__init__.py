"""What runs in a reader's browser: the scripts and styles of the pages, and the runtime of the checker."""
