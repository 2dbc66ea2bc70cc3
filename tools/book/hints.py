"""The sentences that the checks can print, and those of them that have no French."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from classif.practice.language import in_french

# A blank before or after whole sentences holds another hint, which is found by itself.
OTHER_HINT = re.compile(r"^\{\} (?=[A-Z])|(?<=[.:?]) \{\}$")
SENTENCE = re.compile(r".*[a-z].* .*[.:?!]")


def strings(node: ast.AST) -> Iterator[str]:
    """Each string but docstrings and exceptions' messages, with `{}` for a blank."""
    match node:
        case ast.Raise() | ast.Expr(ast.Constant()):
            return
        case ast.Constant(str(text)):
            yield text
        case ast.JoinedStr(parts):
            yield "".join(
                str(part.value) if isinstance(part, ast.Constant) else "{}"
                for part in parts
            )
        case _:
            for child in ast.iter_child_nodes(node):
                yield from strings(child)


def sentences(source: Path) -> list[str]:
    """The lines of a module's strings that end as a sentence does."""
    texts = strings(ast.parse(source.read_bytes()))
    lines = (OTHER_HINT.sub("", line) for text in texts for line in text.splitlines())
    return list(dict.fromkeys(filter(SENTENCE.fullmatch, lines)))


def untranslated(source: Path) -> list[str]:
    return [sentence for sentence in sentences(source) if not in_french(sentence)]
