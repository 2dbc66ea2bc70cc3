"""Every reference becomes a link, or the build says so.

Sphinx is silent when `{numref}` points at a section that has no number, and prints the
reference's pattern, "Section %s". Pages, notebooks, decks and the PDF all come from the
tree that is checked here.
"""

from functools import cache, cached_property
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.domains.std import StandardDomain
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


class KeptPages:
    """The environment, but for reading each page's tree from the disk only once."""

    def __init__(self, env: Any) -> None:
        self.env, self.get_doctree = env, cache(env.get_doctree)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.env, name)


class Labels(StandardDomain):
    """Sphinx loads a whole chapter for each `{numref}`, and the guide has hundreds."""

    @cached_property
    def kept(self) -> Any:
        return KeptPages(self.env)

    def resolve_xref(self, env: Any, *link: Any) -> Any:
        return super().resolve_xref(self.kept, *link)


def setup(app: Sphinx) -> None:
    app.add_domain(Labels, override=True)
    app.add_post_transform(Unlinked)
