"""The build names each reference that did not become a link."""

import io

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

EXTENSIONS = [
    "myst_parser",
    "sphinx_external_toc",
    "sphinx_multitoc_numbering",
    "book.references",
]
FILES = {
    "conf.py": f"extensions = {EXTENSIONS}",
    "_toc.yml": "root: index\noptions: {numbered: 2}\nentries: [file: page]",
    "index.md": "# Front",
    "page.md": """# Page

(sec-high)=
## High

(sec-low)=
### Low

{numref}`Section %s <sec-high>`, {ref}`sec-low`, {numref}`Part %s <sec-low>`.
""",
}


def test_a_number_asked_of_a_section_without_one_is_a_warning(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    warnings, out = io.StringIO(), tmp_path / "_build"
    with docutils_namespace():
        Sphinx(
            tmp_path, tmp_path, out, out / "trees", "dummy", {}, None, warnings
        ).build()
    (warning,) = warnings.getvalue().splitlines()
    assert "page.md:9" in warning and "'Part %s' did not become a link" in warning
