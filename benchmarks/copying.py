"""What the search for copied answers finds, what it raises wrongly, and its speed.

Each file of `papers/` answers the sample TP. A language model wrote each one apart,
from the statement, without the solution or another paper.
"""

import re
import time
import tomllib
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks import page
from classif_tp.pack.folder import SAMPLE
from classif_tp.pack.source import Source
from classif_tp.results.similarity import Work, alike, solution_of
from classif_tp.running.rebuild import Block

PAPERS = Path(__file__).with_name("papers")
CLASS_SIZE = 600


def independent_papers(source: Source) -> list[Work]:
    kinds = {cell.grade_id: cell.kind for cell in source.cells}
    return [
        Work(
            path.stem,
            {
                slot: [Block("answer", kinds[slot], text, slot)]
                for slot, text in tomllib.loads(path.read_text("utf-8")).items()
            },
        )
        for path in sorted(PAPERS.glob("*.toml"))
    ]


def disguised(block: Block) -> Block:
    """Code without its comments, and with a new name for each variable it assigns."""
    text = block.source
    if block.kind == "code":
        text = re.sub(r"#.*", "", text)
        for name in set(re.findall(r"^\s*(\w+) = ", text, re.M)):
            text = re.sub(rf"(?<![.\w]){name}\b", f"my_{name}", text)
    return Block(block.role, block.kind, text, block.slot)


def copies_found(
    source: Source, papers: list[Work], public: Work, answers: int
) -> tuple[int, int]:
    """How often a paper that takes answers from another is found, and of how many."""
    rng = np.random.default_rng(0)
    found = []
    for copier, original in combinations([*papers, public], 2):
        slots = sorted(set(original.answers) - {"student-number"})
        taken = {
            slot: [disguised(block) for block in original.answers[slot]]
            for slot in rng.choice(slots, answers, replace=False)
        }
        copy = Work(copier.name, copier.answers | taken)
        pairs = alike(source, [copy if p is copier else p for p in papers], [public])
        found.append(any(p.first is copy and p.second is original for p in pairs))
    return sum(found), len(found)


def large_class(papers: list[Work]) -> list[Work]:
    """Each answer is drawn from the few papers, so that nearly all pairs share one."""
    rng = np.random.default_rng(0)
    return [
        Work(
            str(student),
            {
                slot: papers[rng.integers(len(papers))].answers[slot]
                for slot in papers[0].answers
            },
        )
        for student in range(CLASS_SIZE)
    ]


def main() -> None:
    source = Source.read(SAMPLE)
    papers, public = independent_papers(source), solution_of("public", source)
    alarms = alike(source, papers, [public])
    of_public = sum(pair.second is public for pair in alarms)
    n = len(papers)
    rows = [
        [
            "False alarms, between two papers",
            f"{len(alarms) - of_public} of {n * (n - 1) // 2}",
        ],
        ["False alarms, against the public solution", f"{of_public} of {n}"],
    ]
    for answers in (1, 3, 6):
        found, tried = copies_found(source, papers, public, answers)
        rows.append([f"Found, with {answers} of 12 copied", f"{found} of {tried}"])
    crowd = large_class(papers)
    start = time.perf_counter()
    alike(source, crowd, [public])
    seconds = time.perf_counter() - start
    rows.append([f"Seconds for {CLASS_SIZE} papers", page.figure(seconds)])
    page.rewrite("copying", page.table(["", "Measured"], rows), page.machine())
