"""A formula that its author broke for a phone, put together again."""

import re
from collections.abc import Iterator

# Sphinx wraps a formula of several lines in `split`.
ALIGNED = re.compile(
    r"\s*(?:\\begin\{split\}\s*)?\\begin\{aligned\}(.*)\\end\{aligned\}"
    r"\s*(?:\\end\{split\}\s*)?",
    re.S,
)
TOKEN = re.compile(r"\\(?:begin|end)\b|\\\\(?:\[[\d.]+\w\w\])?|\\.|.", re.S)
INDENT = re.compile(r"\A(?:[\s&]|\\q?quad\b)*")
RELATION = re.compile(r"[=<>]|\\(?:[lg]eq?|approx|propto|sim|to|equiv)(?![a-zA-Z])")
OPERATION = re.compile(r"[-+]|\\(?:times|cdot|pm)(?![a-zA-Z])")


def rows(body: str) -> list[list[str]]:
    """The cells of each row. Those of a matrix inside are left alone."""
    table, depth = [[""]], 0
    for token in TOKEN.findall(body):
        depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        if depth == 0 and token.startswith("\\\\"):
            table.append([""])
        elif depth == 0 and token == "&":
            table[-1].append("")
        else:
            table[-1][-1] += token
    return table


def continues(above: str, row: list[str], chains: bool) -> bool:
    """Whether a row goes on with the one above, and is no new statement."""
    start = INDENT.sub("", "".join(row))
    if RELATION.match(start):
        return chains
    if row[0].strip():
        return False
    brackets = re.sub(r"\\[{}]", lambda brace: "(" if "{" in brace[0] else ")", above)
    unclosed = len(re.findall(r"[(\[]", brackets)) > len(re.findall(r"[)\]]", brackets))
    return unclosed or bool(OPERATION.match(start) and not above.rstrip().endswith(","))


def wider(tex: str) -> Iterator[str]:
    """The formula on fewer lines: with every chain joined, then with only its sums."""
    aligned = ALIGNED.fullmatch(tex)
    table = rows(aligned[1]) if aligned else []
    if not table or any(len(row) > 2 for row in table):
        return
    for chains in True, False:
        lines = ["&".join(table[0])]
        for row in table[1:]:
            if continues(lines[-1], row, chains):
                lines[-1] += " " + INDENT.sub("", "".join(row))
            else:
                lines.append("&".join(row))
        if len(lines) == 1:
            yield "".join(rows(lines[0])[0])
        elif len(lines) < len(table):
            yield r"\begin{aligned}" + r"\\".join(lines) + r"\end{aligned}"
