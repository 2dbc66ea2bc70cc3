"""Every reference becomes a link, or the build says so.

Sphinx is silent when `{numref}` points at a section that has no number, and prints the
reference's pattern, "Section %s". Pages, notebooks, decks and the PDF all come from the
tree that is checked here.
"""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

LOGGER = logging.getLogger(__name__)


def is_linked(node: nodes.Element) -> bool:
    return isinstance(node, nodes.reference) or bool(
        node.parent and is_linked(node.parent)
    )


class Unlinked(SphinxPostTransform):
    default_priority = 11  # Just after Sphinx has resolved the references.

    def run(self, **_: object) -> None:
        for node in self.document.findall(nodes.Element):
            # The types in a docstring are words, and need not be links.
            kinds = set(node["classes"])
            if "xref" in kinds and "py" not in kinds and not is_linked(node):
                LOGGER.warning(
                    "The reference %r did not become a link. Its label must exist, "
                    "and {numref} needs a target that has a number.",
                    node.astext(),
                    location=node,
                )


def setup(app: Sphinx) -> None:
    app.add_post_transform(Unlinked)
