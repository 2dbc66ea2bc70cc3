"""Find the files that a TP opens on the teacher's computer, and on no other.

A run without the sandbox would miss them, so they are read from the text of the code.
"""

import ast
import os.path
import re
from collections.abc import Iterator

from classif_tp.pack.data import Data
from classif_tp.pack.source import Source
from classif_tp.running.statements import split
from classif_tp.running.trial import MEND


def unreachable_files(source: Source, data: Data) -> Iterator[str]:
    """A line for each path or address that will fail when the papers are graded."""
    spellings = {name.casefold(): name for name in data.files}
    for cell in source.model_answer().cells:
        if cell.cell_type != "code":
            continue
        slot = cell.metadata.get("nbgrader", {}).get("grade_id")
        where = repr(slot or cell.source.partition("\n")[0][:60])
        hidden = source.questions[slot].hidden if slot in source.questions else ""
        for text, opened in _strings(f"{cell.source}\n{hidden}"):
            path = os.path.expanduser(text) if text.startswith("~/") else text
            meant = text.removeprefix("./")
            right = spellings.get(meant.replace("\\", "/").casefold(), meant)
            if right != meant:
                yield f"The cell {where} names {text}. Linux needs exactly {right}."
            elif os.path.isabs(path) and os.path.isfile(path):
                yield f"The cell {where} names {text}, which only you have. {MEND}"
            elif opened and re.match(r"(https?|ftp)://", text):
                yield f"The cell {where} reads {text}; papers have no network. {MEND}"


def _strings(code: str) -> Iterator[tuple[str, bool]]:
    """Each string, and whether it is an argument of a function that reads."""
    for statement in split(code):
        nodes = [] if statement.broken else list(ast.walk(ast.parse(statement.code)))
        opened = [
            argument
            for node in nodes
            if isinstance(node, ast.Call)
            if re.search("read|load|open|txt|url|get$", ast.unparse(node.func))
            for argument in node.args
        ]
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value, node in opened
