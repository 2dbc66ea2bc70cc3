# The course's title, teacher and addresses are in course.toml.
author: The authors of classif
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [_build, .venv, ".*_cache", "**.ipynb_checkpoints", scratch, build, notebooks, README.md, translations, exercises/exams/sources]

execute:
  # Pages show their stored outputs, which nbval checks.
  # The sample TP is stored without outputs, so it alone runs here.
  execute_notebooks: force
  exclude_patterns: ["chapters/*", "exercises/*", "exercises/solutions/*", "exercises/exams/*"]
  timeout: 300
  stderr_output: warn

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

bibtex_bibfiles: [chapters/references.bib]

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: supervised-classification.tex

sphinx:
  extra_extensions:
    - sphinx.ext.napoleon
    - sphinx.ext.viewcode
    - sphinx_proof
  local_extensions:
    book: tools
  recursive_update: true
  config:
    language: en
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_merge_streams: true
    nb_render_markdown_format: myst
    myst_heading_anchors: 3
    bibtex_default_style: plain
    bibtex_reference_style: round
    default_role: literal
    autodoc_default_options: {members: true}
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_use_ivar: true
    # Types in docstrings are words, such as "array of shape (n, K)", and not links.
    nitpick_ignore_regex: [["py:.*", ".*"]]
    # sphinx-proof's own index is a list of bare labels.
    html_domain_indices: [py-modindex]
    latex_domain_indices: false
    today_fmt: "%-d %B %Y"
    latex_additional_files: [tools/book.sty]
    latex_elements:
      papersize: a4paper
      extraclassoptions: oneside
      # The prose refers to the figure above it, so figures do not float.
      figure_align: H
      preamble: \usepackage{book}
      tableofcontents: \renewcommand{\contentsname}{Contents}\sphinxtableofcontents
      sphinxsetup: hmargin=2.4cm, verbatimhintsturnover=false, verbatimwithframe=false, VerbatimColor={gray}{0.96}
    html_static_path: [_static]
    html_theme_options:
      navbar_persistent: []
