"""A chapter keeps the number in its file's name, wherever the contents put it."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.environment.collectors.toctree import TocTreeCollector
from sphinx_external_toc.collectors import disable_builtin_toctree_collector

from book.settings import chapter_of


class NumbersFromNames(TocTreeCollector):
    """Statements, figures and equations take their numbers from the sections'."""

    def assign_section_numbers(self, env: BuildEnvironment) -> list[str]:
        before = env.toc_secnumbers
        super().assign_section_numbers(env)
        for page, numbers in env.toc_secnumbers.items():
            if (chapter := chapter_of(page)) is None:
                continue
            numbers.update({at: (chapter, *n[1:]) for at, n in numbers.items() if n})
            for node in env.titles[page], *env.tocs[page].findall(nodes.reference):
                if node.get("secnumber"):
                    node["secnumber"] = [chapter, *node["secnumber"][1:]]
        after = env.toc_secnumbers
        return [page for page in after if after[page] != before.get(page)]

    def assign_figure_numbers(self, env: BuildEnvironment) -> list[str]:
        """A page with no number counts its own figures, not on from the last page's."""
        before = env.toc_fignumbers
        super().assign_figure_numbers(env)
        after = env.toc_fignumbers
        for numbers in (kind for page in after.values() for kind in page.values()):
            plain = sorted((n, label) for label, n in numbers.items() if len(n) == 1)
            numbers.update({label: (i,) for i, (_, label) in enumerate(plain, 1)})
        return [page for page in after if after[page] != before.get(page)]


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx_external_toc")
    disable_builtin_toctree_collector(app)
    app.add_env_collector(NumbersFromNames)
