"""Write each mock exam's papers and solutions, as docs/sheets.md describes.

python tools/exams.py
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from book import quotes
from book.sheet_marks import check_shown, tags, without_solutions
from classif_tp.language.typography import typeset

EXAMS = Path(__file__).resolve().parents[1] / "exercises" / "exams"
SOURCES = sorted(EXAMS.glob("sources/*.ipynb"))


class Openings(NamedTuple):
    paper: str
    solutions: str


OPENINGS = {
    "en": Openings(
        "# Mock exam {0}\n\n"
        "Two and a half hours, marked out of 20. The exercises take about two hours, "
        "which leaves time to reread. A calculator is allowed, and no document. "
        "The "
        "exercises are independent. Justify each answer, unless you are only asked to "
        "state, describe or define. You may use a question's result in the later ones. "
        r"Logarithms are natural, and $\eta(x) = \mathbb{{P}}(Y = 1 \mid X = x)$.",
        "# Mock exam {0}: solutions\n\n"
        "These are the solutions to [mock exam {0}]({0}-en.ipynb). The points for each "
        "step follow it, in brackets, and any other correct argument earns them too. "
        "A right method with a slip in the arithmetic earns half of them, and a wrong "
        "value carried forward is not penalised again. A result with no justification "
        "earns nothing, unless the question only asks to state, describe or define.",
    ),
    "fr": Openings(
        "# Examen blanc {0}\n\n"
        "Durée : 2 h 30. Le sujet est noté sur 20. Les exercices demandent environ "
        "deux heures, ce qui laisse le temps de se relire. "
        "Calculatrice autorisée, documents interdits. Les "
        "exercices sont indépendants. Justifiez chaque réponse, sauf s'il est "
        "seulement demandé d'énoncer, de décrire ou de définir. "
        "Vous pouvez admettre le résultat "
        "d'une question pour traiter les suivantes. Les logarithmes sont népériens, "
        r"et $\eta(x) = \mathbb{{P}}(Y = 1 \mid X = x)$.",
        "# Examen blanc {0} : corrigé\n\n"
        "Voici le corrigé de l'[examen blanc {0}]({0}-fr.ipynb). Les points sont "
        "indiqués entre crochets après chaque étape, et tout autre raisonnement "
        "correct les rapporte aussi. Une méthode juste avec une erreur de calcul "
        "en rapporte la moitié, et une valeur fausse reprise ensuite n'est pas "
        "pénalisée de nouveau. Un résultat non justifié ne rapporte rien, sauf s'il "
        "est seulement demandé d'énoncer, de décrire ou de définir.",
    ),
}


def texts(cell: NotebookNode) -> Iterator[str]:
    """What a reader sees of a cell: its prose, or its outputs without the code."""
    if cell.cell_type == "markdown":
        yield cell.source
    for output in cell.get("outputs", []):
        if output.output_type == "stream":
            yield f"```text\n{output.text.rstrip()}\n```"
        elif "text/markdown" in output.get("data", {}):
            yield output.data["text/markdown"]
        else:
            raise ValueError("Show an output with print or notebook.table.")


def in_language(cells: list[NotebookNode], language: str) -> list[NotebookNode]:
    """The cells of that language, all as text."""
    others = set(OPENINGS) - {language}
    return [
        new_markdown_cell(
            "" if "remove-cell" in tags(cell) else "\n\n".join(texts(cell)),
            id=cell.id,
            metadata={"tags": tags(cell)},
        )
        for cell in cells
        if not others & set(tags(cell))
    ]


def make_pages(path: Path) -> dict[str, NotebookNode]:
    """The paper and the solutions in each language, by file name."""
    source = nbformat.read(path, as_version=4)
    if stale := quotes.fill(source):
        raise ValueError(f"No value is stored for {stale[0]}: run `make refresh`.")
    pages = {}
    for language, openings in OPENINGS.items():
        solved = in_language(source.cells, language)
        asked = without_solutions(solved)
        for cell in asked:
            check_shown(cell)
        for name, opening, body in (
            (path.stem, openings.paper, asked),
            (f"{path.stem}-solutions", openings.solutions, solved),
        ):
            title = new_markdown_cell(opening.format(path.stem), id="opening")
            cells = [
                new_markdown_cell(typeset(cell.source, language), id=cell.id)
                for cell in (title, *body)
                if cell.source
            ]
            page = new_notebook(cells=cells, metadata=source.metadata)
            pages[f"{name}-{language}.ipynb"] = page
    return pages


def main() -> None:
    pages: dict[str, NotebookNode] = {}
    for path in SOURCES:
        try:
            pages |= make_pages(path)
        except ValueError as error:
            raise SystemExit(f"{path}: {error}\nNothing was written.") from None
    for name, page in pages.items():
        nbformat.write(page, EXAMS / name)
        print("wrote", EXAMS / name)


if __name__ == "__main__":
    main()
