"""Answers that are unusually alike: evidence for the teacher, and never a mark."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from nbgrader.utils import is_solution
from pygments.lexers import PythonLexer
from pygments.token import Comment, Name, Number, String
from sklearn.feature_extraction.text import CountVectorizer, strip_accents_unicode

from classif_tp.pack.source import Source
from classif_tp.running.rebuild import Block

RUN = 6  # Tokens, or words, in a run.
SHARE = 0.7  # Of the shorter answer's runs, that must be in the other.
LEAST = {"code": 60, "text": 25}  # Shared runs that one answer alone needs.
SHORT = 15  # An answer that shares fewer runs adds nothing to the evidence.
MAX_CHARACTERS = 6000  # Of one answer; the rest is not compared.
LEXER = PythonLexer()


@dataclass(frozen=True)
class Work:
    """The cells of a paper, or of a public solution, by the answer they belong to."""

    name: str
    answers: dict[str, list[Block]]


@dataclass
class Pair:
    """Two works, the cells that are alike, and the evidence: 1 or more is unusual."""

    first: Work
    second: Work
    slots: list[tuple[str, str]] = field(default_factory=list)
    evidence: float = 0.0


def work_of(name: str, blocks: Iterable[Block]) -> Work:
    """What a student wrote."""
    answers = defaultdict(list)
    for block in blocks:
        if block.theirs:
            answers[block.slot].append(block)
    return Work(name, dict(answers))


def solution_of(name: str, source: Source) -> Work:
    """A model answer, as if it had been handed in."""
    cells = filter(is_solution, source.model_answer().cells)
    blocks = (
        Block("answer", cell.cell_type, cell.source, cell.metadata.nbgrader.grade_id)
        for cell in cells
    )
    return work_of(name, blocks)


def alike(source: Source, papers: list[Work], public: list[Work]) -> list[Pair]:
    """The unusual pairs, strongest first. A public solution comes second in its pair.

    Two papers are compared answer by answer; a public answer is compared with all.
    """
    given = {run for cell in source.cells for run in runs(cell.kind, cell.source)}

    def own_runs(blocks: list[Block]) -> set[str]:
        room, found = MAX_CHARACTERS, set()
        for block in blocks:
            found |= runs(block.kind, block.source[:room])
            room = max(0, room - len(block.source))
        return found - given

    works = [*papers, *public]
    solutions = {
        (at, slot): own_runs(blocks)
        for at, work in enumerate(public, len(papers))
        for slot, blocks in work.answers.items()
    }
    pairs: dict[tuple[int, int], Pair] = {}
    for slot in dict.fromkeys(cell.grade_id for cell in source.cells) | {"": None}:
        answers = {
            (at, slot): found
            for at, paper in enumerate(papers)
            if (found := own_runs(paper.answers.get(slot, [])))
        }
        places = [*answers, *solutions]
        for i, j, count in _matches([*answers.values()], [*solutions.values()]):
            (one, _), (other, there) = places[i], places[j]
            pair = pairs.setdefault((one, other), Pair(works[one], works[other]))
            pair.slots.append((slot, there))
            code = any(block.kind == "code" for block in works[one].answers[slot])
            pair.evidence += count / LEAST["code" if code else "text"]
    unusual = (pair for pair in pairs.values() if pair.evidence >= 1)
    return sorted(unusual, key=lambda pair: -pair.evidence)


def runs(kind: str, text: str) -> set[str]:
    """Each run of consecutive tokens in a cell."""
    tokens = list(_code(text)) if kind == "code" else _words(text)
    return {" ".join(tokens[at : at + RUN]) for at in range(len(tokens) - RUN + 1)}


def _code(text: str) -> Iterator[str]:
    """Without layout, comments or strings, and with one name for all variables."""
    last = ""
    for kind, token in LEXER.get_tokens(text):
        if kind in Comment or kind in String or not token.strip():
            continue
        if kind in Name and kind not in Name.Builtin and last != ".":
            token = "v"
        elif kind in Number.Float:
            token = token.rstrip("0").rstrip(".")
        yield (last := token)


def _words(text: str) -> list[str]:
    """The prose alone: a right formula is the same for everybody."""
    prose = re.sub(r"\$\$?[^$]*\$\$?|data:image/\S*", " ", text)
    return re.findall(r"\w+", strip_accents_unicode(prose.casefold()))


def _matches(
    answers: list[set[str]], solutions: list[set[str]]
) -> Iterator[tuple[int, int, float]]:
    """An answer, a later answer or a solution that it repeats, and the runs shared.

    Between papers, a run counts as far as the rest of the class does not have it.
    """
    if not (n := len(answers)):
        return
    has = CountVectorizer(analyzer=list).fit_transform([*answers, *solutions])
    sizes = np.ravel(has.sum(axis=1))
    shared = (has[:n] @ has.T).toarray().astype(float)
    close = shared >= SHARE * np.minimum(sizes[:n, None], sizes)
    rarity = 1 - (np.ravel(has[:n].sum(axis=0)) - 2) / max(n - 2, 1)
    shared[:, :n] = (has[:n].multiply(rarity) @ has[:n].T).toarray()
    for i, j in np.argwhere(np.triu(close & (shared >= SHORT), 1)):
        yield int(i), int(j), float(shared[i, j])
