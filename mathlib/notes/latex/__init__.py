"""Read LaTeX as people type it, and write it in the checker's statement language.

`tokens` expands macros, `tidy` drops what is only layout, and `chains` splits a display at its relations.
`parser` makes a tree of each side. `inference` works out what each letter is, and `translate` then writes the
claim, while a `Problem` gathers the declarations that it needs. `reading` runs those last steps.
"""
