"""The figures, tables and listings that a chapter displays."""
