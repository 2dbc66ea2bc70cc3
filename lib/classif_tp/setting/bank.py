"""The bank: one TOML file for each entry, in the form that docs/bank.md describes."""

import ast
import json
import re
import tomllib
from collections.abc import Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from classif_tp.errors import Refusal
from classif_tp.language.typography import typeset

PUBLIC = Path(__file__).with_name("bank_questions")
LANGUAGES = ("en", "fr")
KINDS = ("code", "analysis", "written")
# The kinds that classif_tp.problems reads. One folder may hold both families.
ON_PAPER = ("problem", "course", "proof")
NAME = re.compile(r"<<\s*(\w+)\s*>>")
PAIR = re.compile(r"<<((?:(?!<<).)*?)>>", re.DOTALL)
# Between double quotes, TOML reads \beta, \frac and \theta as control characters.
ESCAPED_FORMULA = re.compile(r"(?<!\\)(\\(?:[bf][a-z]*|t(?:heta|imes|ilde)|rho))")

Table = dict[str, Any]
NUMBER = (int, float)
ENTRY = {
    "kind": str,
    "chapters": list,
    "minutes": NUMBER,
    "variant": list,
    "table": bool,
}
HEAD = {"title": str, "statement": str, "setup": str}
TRIALS = {"second": str, "also": list, "wrong": list}
AUTOMATIC = HEAD | TRIALS | {"answer": str, "test": list, "reference": str}
WRITTEN = HEAD | {"answer": str, "rubric": list}
TEST = {"points": NUMBER, "hidden": str, "example": str, "check": str}
OPTIONAL = {"variant", "table", "setup", "reference", "example", "check", *TRIALS}
TYPES = {
    str: "text in quotes",
    list: "a list",
    NUMBER: "a number",
    bool: "true or false",
}


@dataclass(frozen=True)
class Test:
    """A hidden test, after a visible `check` or an `example` to make one from."""

    points: float
    hidden: str
    example: str = ""
    check: str = ""


@dataclass(frozen=True)
class Item:
    """A numbered question, or with no answer the opening of an analysis."""

    title: str
    statement: str
    setup: str = ""
    answer: str = ""
    reference: str = ""
    tests: list[Test] = field(default_factory=list)
    rubric: list[tuple[float, str]] = field(default_factory=list)
    second: str = ""
    also: list[list[str]] = field(default_factory=list)
    wrong: list[list[str]] = field(default_factory=list)

    @property
    def points(self) -> float:
        """What its tests, or the lines of its rubric, add up to."""
        return sum(t.points for t in self.tests) + sum(p for p, _ in self.rubric)


@dataclass(frozen=True)
class Entry:
    """A file of the bank: a question, or an analysis with its steps."""

    path: Path
    kind: str
    chapters: tuple[int, ...]
    minutes: float
    needs_table: bool
    variants: list[Table]
    text: Table

    @property
    def private(self) -> bool:
        """Whether it is the teacher's own."""
        return self.path.parent != PUBLIC

    def items(self, variant: int, language: str, salt: str = "") -> list[Item]:
        """Its questions, as one variant puts them in one language."""
        names = {"salt": salt} | self.variants[variant]
        return _items(self.kind, fill(self.text, language, names, not self.private))


def load(private: Path | None = None) -> list[Entry]:
    """Every entry. A private file replaces the public one of the same name."""
    paths = files(PUBLIC, KINDS) | (files(private, KINDS) if private else {})
    return [read(path) for _, path in sorted(paths.items())]


def read(path: Path) -> Entry:
    """An entry that is sound in every variant and language."""
    with blaming(path):
        table = parse(path)
        about = {key: table.pop(key) for key in ENTRY if key in table}
        check_keys(about, ENTRY, "the top of the file")
        check_place(about, KINDS)
        kind, chapters = about["kind"], about["chapters"]
        variants = about.get("variant") or [{}]
        if not all(isinstance(variant, dict) for variant in variants):
            raise ValueError("start each variant with a line [[variant]]")
        for variant, language in product(variants, LANGUAGES):
            _items(kind, fill(table, language, {"salt": ""} | variant))
    minutes, needs_table = about["minutes"], about.get("table", False)
    return Entry(path, kind, tuple(chapters), minutes, needs_table, variants, table)


@contextmanager
def blaming(path: Path, place: str = "") -> Iterator[None]:
    """Turn a fault into a refusal that names the file."""
    try:
        yield
    except UnicodeDecodeError:
        raise Refusal(f"{path} cannot be used: save it as UTF-8.") from None
    except (ValueError, RuntimeError, OSError) as error:
        raise Refusal(f"{path} cannot be used: {place}{error}.") from None


def fill(value: Any, language: str, names: Table, styled: bool = False) -> Any:
    """Every text with its <<name>> replaced, and its <<English || French>> settled.

    If `styled`, the side that is chosen gets its language's typography.
    """

    def named(match: re.Match[str]) -> str:
        if match[1] not in names:
            raise ValueError(f"a variant gives no value for {match[0]}")
        return PAIR.sub(settled, str(names[match[1]]))

    def settled(match: re.Match[str]) -> str:
        if len(sides := match[1].split("||")) != len(LANGUAGES):
            raise ValueError(f"{match[0][:60]!r} must read <<English || French>>")
        side = sides[LANGUAGES.index(language)].strip()
        return typeset(side, language) if styled else side

    if isinstance(value, dict):
        return {key: fill(one, language, names, styled) for key, one in value.items()}
    if isinstance(value, list):
        return [fill(one, language, names, styled) for one in value]
    if not isinstance(value, str):
        return value
    text = PAIR.sub(settled, NAME.sub(named, value)).strip("\n")
    if unclosed := re.search(r"<<.{0,40}(?=(?s:.*)\|\|)", text):
        raise ValueError(f"{unclosed[0]!r} is not closed by >>")
    return text


def parse(path: Path) -> Table:
    """What a TOML file holds."""
    with blaming(path):
        table = tomllib.loads(path.read_text("utf-8-sig"))
        if escaped := ESCAPED_FORMULA.search(json.dumps(table)):
            raise ValueError(f"a text with {escaped[1]} must go between ''' marks")
        return table


def files(folder: Path, kinds: tuple[str, ...]) -> dict[str, Path]:
    """A folder's files by name, less those of a known kind that is not wanted."""
    others = [kind for kind in KINDS + ON_PAPER if kind not in kinds]
    paths = {
        path.stem: path
        for path in folder.iterdir()
        if path.suffix.lower() == ".toml"
        and not path.name.startswith(".")
        and parse(path).get("kind") not in others
    }
    if not paths:
        raise Refusal(
            f"{folder} holds no question: none of its files ends in .toml and has "
            f"one of the kinds {', '.join(kinds)}."
        )
    return paths


def _items(kind: str, table: Table) -> list[Item]:
    if kind != "analysis":
        return [_question(table, kind == "written", "the top of the file")]
    check_keys(table, HEAD | {"step": list}, "the top of the file")
    opening = Item(table["title"], table["statement"], table.get("setup", ""))
    check_python(opening.setup, "setup")
    return [opening] + [
        _question(step, isinstance(step, dict) and "rubric" in step, f"step {number}")
        for number, step in enumerate(table["step"], 1)
    ]


def _question(table: Table, written: bool, where: str) -> Item:
    check_keys(table, WRITTEN if written else AUTOMATIC, where)
    for test in table.get("test", []):
        check_keys(test, TEST, "a test")
        for key in test.keys() - {"points"}:
            check_python(test[key], key)
    for key in table.keys() & ({"setup"} if written else {"setup", "reference"}):
        check_python(table[key], key)
    if not written:
        check_python(table["answer"], "answer")
        if "### BEGIN SOLUTION" not in table["answer"]:
            raise ValueError("without ### BEGIN SOLUTION, students would see `answer`")
    item = Item(
        **{key: table[key] for key in table.keys() - {"test", "rubric"}},
        tests=[Test(**test) for test in table.get("test", [])],
        rubric=[_criterion(line) for line in table.get("rubric", [])],
    )
    if item.points <= 0:
        raise ValueError(f"{item.title!r} carries no points")
    return item


def _criterion(line: Any) -> tuple[float, str]:
    match line:
        case [int(points) | float(points), str(text)] if points > 0:
            return points, text
    raise ValueError('each line of `rubric` must read [0.5, "What earns it"]')


def check_keys(
    table: Any, types: Table, where: str, optional: Set[str] = OPTIONAL
) -> None:
    """Refuse a key that is unknown, missing or of the wrong type."""
    if not isinstance(table, dict):
        raise ValueError(f"{where} must be a table, under a line in [[brackets]]")
    for key, value in table.items():
        if key not in types:
            raise ValueError(f"`{key}` is misspelt, or does not belong in {where}")
        if not isinstance(value, types[key]):
            raise ValueError(f"`{key}` must be {TYPES[types[key]]}")
        if types[key] == NUMBER and not 0 < value < float("inf"):
            raise ValueError(f"`{key}` must be positive")
    if missing := sorted(types.keys() - table.keys() - optional):
        raise ValueError(f"`{missing[0]}` is missing from {where}")


def check_place(table: Table, kinds: tuple[str, ...]) -> None:
    """Refuse a `kind` or `chapters` that cannot be meant."""
    if table["kind"] not in kinds:
        raise ValueError(f"`kind` must be one of {', '.join(KINDS + ON_PAPER)}")
    chapters = table["chapters"]
    if not chapters or not all(isinstance(one, int) for one in chapters):
        raise ValueError("`chapters` must list numbers, as in [4, 6]")


def check_python(code: str, key: str) -> None:
    """Refuse code that Python cannot read."""
    try:
        ast.parse(code)
    except SyntaxError as error:
        raise ValueError(f"line {error.lineno} of `{key}`: {error.msg}") from None
