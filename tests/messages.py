"""The messages that a folder's source asks to have translated."""

import ast

from babel.messages.extract import extract_from_dir


def messages_in(folder):
    # Before Python 3.12, Babel's reader of Python misses a call inside an f-string.
    calls = (
        node
        for path in folder.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func).rpartition(".")[2] in ("_", "N_")
    )
    templates = extract_from_dir(folder, [("**.html", "jinja2.ext:babel_extract")])
    return {found[2] for found in templates} | {
        call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)
    }
