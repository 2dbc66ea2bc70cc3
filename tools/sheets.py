"""Write the students' sheets from their solutions, as docs/sheets.md describes.

    python tools/sheets.py [SOLUTION ...]

With no argument, it writes a sheet for every notebook in exercises/solutions.
"""

import argparse
import ast
import posixpath
import re
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from sphinx.locale import get_translation

from book.sheet_marks import check_shown, without_solutions

_ = get_translation("book")

SOLUTIONS = Path(__file__).resolve().parents[1] / "exercises" / "solutions"
# In any language: a numbered title, and a sentence that ends with a link to the sheet.
OPENING = re.compile(r"# \w+ (\d+)\s?: (.+)\n\n.*?\]\(\.\./([^/]+?)\)\.\s*")


def checked_name(node: ast.stmt) -> str | None:
    """The name in a statement `check("name", name)`."""
    calls = (part.func for part in ast.walk(node) if isinstance(part, ast.Call))
    if "check" not in map(ast.unparse, calls):
        return None
    call = ast.unparse(node)
    if match := re.fullmatch(r"check\('(\w+)', \1\)", call):
        return match[1]
    raise ValueError(f'Write a check as check("name", name), not {call}.')


def stub(node: ast.FunctionDef | ast.ClassDef, lines: list[str]) -> str:
    """A definition's signature and docstring, with `return ...` for each body."""
    if ast.get_docstring(node) is None:
        raise ValueError(f"{node.name} needs a docstring, to say what is asked.")
    head = "\n".join(lines[node.lineno - 1 : node.body[0].end_lineno])
    if isinstance(node, ast.FunctionDef):
        return f"{head}\n{' ' * node.col_offset}    return ..."
    methods = [part for part in node.body if isinstance(part, ast.FunctionDef)]
    return "\n\n".join([head, *(stub(method, lines) for method in methods)])


def blank(source: str) -> str:
    """Of a cell that calls `check`, only the calls and a blank for each answer."""
    body = ast.parse(source).body
    names = list(filter(None, map(checked_name, body)))
    if not names:
        return source
    stubs = {
        node.name: stub(node, source.splitlines())
        for node in body
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in names
    }
    values = [f"{name} = ..." for name in names if name not in stubs]
    calls = [f'check("{name}", {name})' for name in names]
    return "\n\n\n".join([*stubs.values(), "\n".join(values + calls)])


def move_links(text: str) -> str:
    """Relative links, as seen from the folder above."""
    return re.sub(
        r"(?<=\]\()[\w./-]+\.(ipynb|md)(?=[#)])",
        lambda link: posixpath.normpath(f"solutions/{link[0]}"),
        text,
    )


def sheet_of(solution: NotebookNode, name: str) -> NotebookNode:
    """The student's version of a solution, whose file has that name.

    Each cell keeps its id, which merges and translations follow.
    """
    sheet = deepcopy(solution)
    opening = OPENING.match(sheet.cells[0].source)
    if not opening or opening[3] != name:
        raise ValueError(
            'Begin with "# Solutions N: Title", a blank line, and '
            f'"These are the solutions to [sheet N](../{name})."'
        )
    sheet.cells[0].source = sheet.cells[0].source[opening.end() :]
    sheet.cells = without_solutions(sheet.cells)
    for cell in sheet.cells:
        cell.source = (blank if cell.cell_type == "code" else move_links)(cell.source)
        check_shown(cell)
        # A figure's name is a label of the whole site, and the solution has it.
        cell.metadata.get("mystnb", {}).get("figure", {}).pop("name", None)
    title = _("Sheet {number}: {title}").format(number=opening[1], title=opening[2])
    instructions = _(
        "Replace each `...` with your code and run the cell: `check` says at once "
        "whether it is right. Try an exercise before you read its [solution]({link})."
    ).format(link=f"solutions/{name}")
    parts = f"# {title}", sheet.cells[0].source, instructions
    sheet.cells[0].source = "\n\n".join(filter(None, parts))
    return sheet


def make_sheet(path: Path) -> NotebookNode:
    return sheet_of(nbformat.read(path, as_version=4), path.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solutions", nargs="*", type=Path)
    sheets = {}
    for path in parser.parse_args().solutions or sorted(SOLUTIONS.glob("*.ipynb")):
        if path.resolve() not in SOLUTIONS.glob("*.ipynb"):
            parser.error(f"{path} is not a notebook in exercises/solutions.")
        try:
            sheets[SOLUTIONS.parent / path.name] = make_sheet(path)
        except (ValueError, SyntaxError) as error:
            raise SystemExit(f"{path}: {error}\nNothing was written.") from None
    for target, sheet in sheets.items():
        nbformat.write(sheet, target)
        print("wrote", target)


if __name__ == "__main__":
    main()
