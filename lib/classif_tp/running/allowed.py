"""Which libraries a statement allows. It is read from the words that students read."""

import re
import sys
from functools import lru_cache

from classif_tp.pack.source import Source
from classif_tp.running.statements import split

LIBRARY = r"(?:numpy|scipy|pandas|classif|scikit-learn)"
LIST = rf"((?:numpy|scipy)(?:(?:,| and| or| et| ou| et de) {LIBRARY})*)"
ONLY = r"(?:only|alone|nothing but|seulement|uniquement|seuls?|utilise[zr] que)"
LIMIT = re.compile(
    rf"(?<!not )(?<!may )(?<!can )\b(?:use|utilise[zr]) {LIST}(?= ?[.;:]| ?$)"
    rf"|\b{ONLY} {LIST}\b(?!['’])|\b{LIST} {ONLY}(?= ?[.;:,)]| ?$)"
)
LIFTED = re.compile(r"(?:may|can|pouvez)(?: also| aussi)? (?:use|utiliser) ([^.;]*)")
HEADING = re.compile(r"^(#+) ", re.MULTILINE)
# They compute no answer.
HARMLESS = {
    *sys.stdlib_module_names,
    "numpy",
    "matplotlib",
    "seaborn",
    "tqdm",
    "IPython",
}


def forbidden(source: Source, test: str, used: list[str]) -> list[str]:
    """Those of these packages that the statement rules out for a test's answer."""
    if not (unusual := set(used) - HARMLESS) or test not in _limits(source):
        return []
    return sorted(unusual - _limits(source)[test])


@lru_cache(maxsize=4)
def _limits(source: Source) -> dict[str, set[str]]:
    """The packages allowed for each test that has a limit.

    "Use NumPy and SciPy." holds until the end of the section that says so.
    """
    limits: dict[str, set[str]] = {}
    scopes: list[tuple[int, set[str]]] = []
    level = 0
    answers = {question.answer for question in source.questions.values()}
    for cell in source.cells:
        if cell.grade_id in source.questions and scopes:
            limits[cell.grade_id] = scopes[-1][1] | _of_model(source, cell.grade_id)
        if cell.kind != "markdown" or cell.grade_id in answers - {""}:
            continue
        for part in re.split(r"(?m)^(?=#+ )", cell.source):
            if heading := HEADING.match(part):
                level = len(heading[1])
                scopes = [scope for scope in scopes if scope[0] < level]
            text = " ".join(re.sub("[*`_]", "", part).casefold().split())
            if limit := LIMIT.search(text):
                scopes.append((level, _packages(limit[0])))
            if scopes and (more := _packages(" ".join(LIFTED.findall(text)))):
                scopes.append((level, scopes[-1][1] | more))
    return limits


def _of_model(source: Source, test: str) -> set[str]:
    """What the teacher's own answer imports is allowed."""
    code = source.model_code.get(source.questions[test].answer, "")
    return {name for statement in split(code) for name in statement.packages}


def _packages(text: str) -> set[str]:
    return {
        n.replace("scikit-learn", "sklearn") for n in re.findall(rf"{LIBRARY}\b", text)
    }
