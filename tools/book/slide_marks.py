"""The directive `{slide}`, which marks a passage to project.

With `:only:` the passage is for the slide alone. In every other edition the mark
vanishes, and leaves its passage as ordinary text.
"""

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective


class Slide(SphinxDirective):
    has_content = True
    required_arguments = 1
    final_argument_whitespace = True
    option_spec = {"only": directives.flag, "below": directives.flag}

    def run(self) -> list[nodes.Node]:
        words, _ = self.state.inline_text(self.arguments[0], self.lineno)
        title = nodes.paragraph("", "", *words, classes=["slide-title"])
        classes = ["slide", *(["below"] if "below" in self.options else [])]
        mark = nodes.container("", title, classes=classes, only="only" in self.options)
        self.state.nested_parse(self.content, self.content_offset, mark)
        return [mark]


def remove_marks(app: Sphinx, tree: nodes.document, page: str) -> None:
    for mark in list(tree.findall(nodes.container)):
        if "only" in mark:
            mark.parent.replace(mark, [] if mark["only"] else mark.children[1:])


def setup(app: Sphinx) -> None:
    app.add_directive("slide", Slide)
    app.connect("doctree-resolved", remove_marks, priority=200)
