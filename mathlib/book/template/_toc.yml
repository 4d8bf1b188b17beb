format: jb-book
root: chapters/index
parts:
  - caption: Notes
    numbered: true
    chapters:
      - file: chapters/example
