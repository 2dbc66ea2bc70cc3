"""Citations as "Author (year)", and entries that say where they are cited."""

from dataclasses import dataclass, field
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.locale import get_translation
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import make_refnode
from sphinxcontrib.bibtex.plugin import register_plugin
from sphinxcontrib.bibtex.style.referencing import BracketStyle, PersonStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

_ = get_translation("book")


def parentheses() -> BracketStyle:
    return BracketStyle(left="(", right=")")


def authors() -> PersonStyle:
    return PersonStyle(sep2=str(_(" and ")), last_sep=str(_(", and ")))


@dataclass
class InParentheses(AuthorYearReferenceStyle):
    bracket_parenthetical: BracketStyle = field(default_factory=parentheses)
    person: PersonStyle = field(default_factory=authors)
    bracket_textual: BracketStyle = field(default_factory=parentheses)


class Entries(SphinxPostTransform):
    """Turn citations into paragraphs, which LaTeX leaves in place and unlabelled."""

    default_priority = 6  # Just after sphinxcontrib-bibtex has made them.

    def run(self, **options: object) -> None:
        keys = {entry.citation_id: entry.key for entry in self.cite.citations}
        for citation in list(self.document.findall(nodes.citation)):
            name, page = citation["ids"][0], citation["docname"]
            entry = nodes.paragraph(ids=[name], classes=["reference-entry"])
            anchor = rf"\hypertarget{{cite.{page}:{name}}}{{}}"
            entry += [nodes.raw("", anchor, format="latex"), *citation[1].children]
            if links := self.links(keys[name], page):
                start, end = str(_("Cited in {pages}.")).split("{pages}")
                for i, link in enumerate(links):
                    entry += [nodes.Text(", " if i else f" {start}"), link]
                entry += nodes.Text(end)
            citation.parent.replace(citation, entry)

    @property
    def cite(self) -> Any:
        return self.env.get_domain("cite")

    def links(self, key: str, here: str) -> list[nodes.reference]:
        """A link to the first citation of `key` in each page."""
        first: dict[str, str] = {}
        for place in self.cite.citation_refs:
            if place.docname != here and key in {cited.key for cited in place.targets}:
                first.setdefault(place.docname, place.citation_ref_id)
        return [
            make_refnode(self.app.builder, here, page, first[page], self.name(page))
            for page in sorted(first)
        ]

    def name(self, page: str) -> nodes.Text:
        number = self.env.toc_secnumbers.get(page, {}).get("")
        title = self.env.titles[page].astext().partition(":")[0]
        if number:
            title = str(_("chapter {number}")).format(number=number[0])
        return nodes.Text(title)


def rewrite_list(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Any page may have changed what it cites."""
    return [key.docname for key in env.get_domain("cite").bibliographies]  # type: ignore[attr-defined]


def setup(app: Sphinx) -> None:
    register_plugin("sphinxcontrib.bibtex.style.referencing", "round", InParentheses)
    app.add_post_transform(Entries)
    app.connect("env-updated", rewrite_list)
