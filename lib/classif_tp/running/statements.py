"""Cut a cell into statements, and find which names each one reads and sets."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

FILE = "<cell>"
# A student's "\d" is nothing to print on the teacher's terminal.
warnings.filterwarnings("ignore", module=FILE)
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
# Magics that time, silence or choose a window: the code means the same without them.
IDLE_MAGIC = re.compile(
    r"^[ \t]*(?:%%(?:time|timeit|capture|prun)\b.*|%matplotlib\b.*)$|^%time +", re.M
)
OPENING = re.compile(r"^(?![\s#)\]}]|(?:else|elif|except|finally)\b)", re.M)
ASSIGNED = re.compile(r"^(?:def|class) +(\w+)|^([\w, \t]+)(?:\[.*\] *)?(?:=|<-)", re.M)
WILD = re.compile(r"import +\*|\bexec\(|run_line_magic\('(?:run|load|store)'")
MAX_JOINED = 30
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Statement:
    """A top-level statement, with the comments above it."""

    code: str
    reads: frozenset[str] = frozenset()
    binds: frozenset[str] = frozenset()
    alters: frozenset[str] = frozenset()  # As `a[0] = 1` and `a.sort()` alter `a`.
    imports: dict[str, str] = field(default_factory=dict)  # What each name stands for.
    packages: frozenset[str] = frozenset()  # Imported, even within a function.
    broken: bool = False  # It is not Python.
    definition: bool = False  # What it reads is looked up when it is called.
    conditional: bool = False  # It may run and yet not set its names.
    inert: bool = False  # It calls nothing, so it can hardly stop the kernel.

    @property
    def wild(self) -> bool:
        """Whether it may set any name at all."""
        return bool(WILD.search(self.code))


@lru_cache(maxsize=256)
def split(cell: str) -> tuple[Statement, ...]:
    """The cell as plain Python. A syntax error spoils only its own statement."""
    code = IDLE_MAGIC.sub("", cell)
    if (whole := _parsed(code)) is not None:
        return whole
    # IPython's own syntax. Its tokeniser has many ways to fail on what is not code.
    with suppress(Exception):
        code = TransformerManager().transform_cell(code)
    if (whole := _parsed(code)) is not None:
        return whole
    chunks, start = [chunk for chunk in OPENING.split(code) if chunk], 0
    statements: list[Statement] = []
    while start < len(chunks):
        # A decorator, a bracket or a string can run on into the next chunks.
        for end in range(start + 1, min(start + MAX_JOINED, len(chunks)) + 1):
            if (found := _parsed("".join(chunks[start:end]))) is not None:
                break
        else:
            found, end = (_broken(chunks[start]),), start + 1
        statements += found
        start = end
    return tuple(statements)


def free_names(statements: tuple[Statement, ...]) -> set[str]:
    """The names that these statements read without setting them first."""
    free: set[str] = set()
    for statement in reversed(statements):
        free = (free - statement.binds) | statement.reads
    return free


def substance(cell: str) -> list[str]:
    """What a cell does: equal for cells that differ by comments, strings or `pass`."""
    try:
        nodes = list(ast.walk(ast.parse(cell, FILE)))
    except UNPARSABLE:
        return [cell]
    return [
        type(node).__name__ if isinstance(node, DEFINITIONS) else ast.dump(node)
        for node in nodes
        if isinstance(node, ast.stmt)
        and not isinstance(node, ast.Pass)
        and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
    ]


def _parsed(code: str) -> tuple[Statement, ...] | None:
    lines = code.split("\n")
    try:
        groups: list[list[ast.stmt]] = []
        for node in ast.parse(code, FILE).body:
            if groups and node.lineno == groups[-1][-1].end_lineno:
                groups[-1].append(node)  # After a semicolon.
            else:
                groups.append([node])
        ends = [0, *(group[-1].end_lineno for group in groups)]
        return tuple(
            _statement("\n".join(lines[start:end]) + "\n", group)
            for start, end, group in zip(ends, ends[1:], groups, strict=False)
        )
    except UNPARSABLE:
        return None


def _statement(code: str, nodes: list[ast.stmt]) -> Statement:
    table = symtable.symtable(code, FILE, "exec")
    symbols = table.get_symbols()
    reads = {s.get_name() for s in symbols if s.is_referenced()} | set(_globals(table))
    binds = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    executed = [node for top in nodes for node in _executed(top)]
    alters = {name for node in executed if (name := _altered(node))}
    reads |= alters
    calls = any(isinstance(node, ast.Call) for node in executed)
    conditional = any(hasattr(n, "body") and not _defines(n) for n in nodes)
    if isinstance(nodes[0], ast.For):
        reads = _loop_reads(nodes[0])
    return Statement(
        code,
        frozenset(reads),
        frozenset(binds),
        frozenset(alters),
        imports={
            alias.asname or alias.name.partition(".")[0]: (
                f"{getattr(node, 'module', '')} {alias.name.partition('.')[0]}"
            )
            for node in executed
            if isinstance(node, ast.Import | ast.ImportFrom)
            for alias in node.names
        },
        packages=frozenset(_packages(nodes) if "import" in code else ()),
        definition=all(map(_defines, nodes)),
        conditional=conditional,
        inert=bool(binds) and not calls and not conditional,
    )


def _packages(nodes: list[ast.stmt]) -> Iterator[str]:
    for node in (node for top in nodes for node in ast.walk(top)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


def _loop_reads(loop: ast.For) -> set[str]:
    """The names that a loop may read before it has set them."""

    def alone(node: ast.stmt) -> Statement:
        return _statement(ast.unparse(node), [node])

    first = ast.Assign([loop.target], loop.iter, lineno=1)
    bound: set[str] = set()
    free = {name for node in loop.orelse for name in alone(node).reads}
    for step in map(alone, [first, *loop.body]):
        free |= step.reads - bound
        bound |= frozenset() if step.conditional else step.binds
    return free


def _broken(code: str) -> Statement:
    targets = " ".join(name for match in ASSIGNED.findall(code) for name in match)
    return Statement(code, binds=frozenset(re.findall(r"\w+", targets)), broken=True)


def _defines(node: ast.AST) -> bool:
    named_lambda = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
    return named_lambda or isinstance(node, DEFINITIONS)


def _executed(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all below it, short of the bodies of functions."""
    yield node
    if not _defines(node):
        for child in ast.iter_child_nodes(node):
            yield from _executed(child)


def _globals(table: symtable.SymbolTable) -> Iterator[str]:
    for child in table.get_children():
        yield from (s.get_name() for s in child.get_symbols() if s.is_global())
        yield from _globals(child)


def _altered(node: ast.AST) -> str:
    match node:
        case (
            ast.AugAssign(target=base)
            | ast.Subscript(value=base, ctx=ast.Store())
            | ast.Attribute(value=base, ctx=ast.Store())
            | ast.Expr(value=ast.Call(func=ast.Attribute(value=base)))
        ):
            while isinstance(base, ast.Subscript | ast.Attribute):
                base = base.value
            return base.id if isinstance(base, ast.Name) else ""
    return ""
