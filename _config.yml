title: Softmax from Maximum Entropy
author: The maxent-book contributors
copyright: "2026"

execute:
  execute_notebooks: force # never from a cache, so that no page can show a stale "proved"
  timeout: 300
  run_in_temp: true # as a downloaded notebook would run
  stderr_output: warn
  show_tb: true

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

bibtex_bibfiles: [chapters/references.bib]

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: maxent-book.tex

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx_exercise
    - sphinx_proof
    - mathlib.book.extension
  recursive_update: true
  config:
    language: en
    include_patterns: ["chapters/**"]
    myst_heading_anchors: 3
    nb_merge_streams: true
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_use_ivar: true
    napoleon_use_rtype: false
    strip_signature_backslash: true # or coef_ would lose its underscore
    add_module_names: false
    default_role: code
    toc_object_entries_show_parents: hide
    nitpick_ignore_regex: [["py:.*", ".*"]] # types from other libraries have no page here
    html_context: {default_mode: auto}
    html_use_index: false
    html_domain_indices: false
    html_show_copyright: false
    html_theme_options:
      navbar_persistent: [] # otherwise the phone menu does not open and search shows twice
      use_fullscreen_button: false
      footer_content_items: [extra-footer.html]
      extra_footer: Text and code are under the MIT licence.
