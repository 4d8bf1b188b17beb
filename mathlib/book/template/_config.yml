title: My notes
author: ""

own_book: 1 # marks this folder as a book of your own, and gives the version of its layout

execute:
  execute_notebooks: force
  timeout: 300 # seconds for each cell
  show_tb: true

parse:
  myst_enable_extensions: [amsmath, colon_fence, dollarmath]

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: book.tex

sphinx:
  extra_extensions:
    - sphinx_exercise
    - sphinx_proof
    - mathlib.book.extension
    - mathlib.book.sphinx.typed_displays
  recursive_update: true
  config:
    language: en
    include_patterns: ["chapters/**"]
    myst_heading_anchors: 3
    html_context: {default_mode: auto}
    html_use_index: false
    html_domain_indices: false
    html_show_copyright: false
    html_theme_options:
      navbar_persistent: []
      use_fullscreen_button: false
      footer_content_items: [extra-footer.html]
      extra_footer: "" # the place for your licence
