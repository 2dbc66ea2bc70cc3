"""Random sequences of a teacher's acts end with the grades that a model predicts."""

import csv
import random
from collections import Counter
from dataclasses import dataclass, field
from functools import partial

import pytest
from tp.making import (
    DOUBLE,
    FLAGS,
    answered,
    edit_source,
    export,
    feedback,
    given,
    grade,
    killed,
    tp,
)
from tp.moodle import Moodle

from classif_tp.marking.saving import save
from classif_tp.pack.folder import Pack

CODE = {DOUBLE: 2, "def double(x):\n    return x + 3": 0}
WORKS = [(code, essay) for code in CODE for essay in ("One.", "Two.", "Three.")]
TEAMS = {1: ("A & B", [2, 3]), 2: ("C", [1])}
TYPED = {"points": ["", "0", "0.625", "1.5", "2"], "comment": ["", "Why?", "Good."]}


@dataclass
class Model:
    """One paper: its works in order of arrival, and for each question and field, the
    value and the work that it was given to. The last work counts."""

    works: list = field(default_factory=list)
    marks: dict = field(default_factory=dict)

    def hand_in(self, work):
        self.works += [work] * (work not in self.works)

    def current(self, question, work):
        part = ["double", "essay"].index(question)
        return work[part] == self.works[-1][part]

    def value(self, question, name):
        return self.marks.get((question, name), ("", None))[0]

    def points(self, question):
        value, work = self.marks.get((question, "points"), ("", None))
        if value:
            return float(value) if self.current(question, work) else None
        return CODE[self.works[-1][0]] if question == "double" else None

    def grade(self):
        points = [self.points("double"), self.points("essay"), 3]
        return "" if None in points else f"{sum(points):g}"


class Teacher:
    def __init__(self, pack, seed):
        self.pack, self.rng, self.seen = pack, random.Random(seed), Counter()
        self.moodle = Moodle({1: "Ann", 2: "Bob", 3: "Cy"}, TEAMS if seed % 2 else None)
        self.keys = {1: "2", 2: "1", 3: "1"} if seed % 2 else {1: "1", 2: "2", 3: "3"}
        self.papers = {key: Model() for key in self.keys.values()}
        self.paths = {key: self.moodle.path(s) for s, key in self.keys.items()}
        self.zips, self.pages, self.test = [], [{}, {}], "unseen_input"
        (pack.parent / "in.csv").write_bytes(self.moodle.worksheet())
        self.hand_in()
        for page in self.pages:
            self.load(page)

    def perhaps_kill(self, action, steps):
        self.seen["killed"] += self.rng.random() < 0.3 and killed(
            self.rng.randint(1, steps), action
        )

    def grade(self, works, paths):
        files = {paths[key]: answered(w[0], essay=w[1]) for key, w in works.items()}
        self.perhaps_kill(partial(grade, self.pack, files), 50)
        assert grade(self.pack, files)[0] == 0
        for key, work in works.items():
            self.papers[key].hand_in(work)

    def hand_in(self):
        works = {key: self.rng.choice(WORKS) for key in self.papers}
        if self.zips:
            key = self.rng.choice(list(works))
            works = self.zips[-1] | {key: works[key]}
        self.zips.append(works)
        self.grade(works, self.paths)

    def replace(self):
        key = self.rng.choice(list(self.papers))
        self.grade({key: self.rng.choice(WORKS)}, {key: f"{key}.ipynb"})

    def regrade(self):
        other = {"unseen_input": "other_input", "other_input": "unseen_input"}[
            self.test
        ]
        edit_source(self.pack, self.test, other)
        self.test = other
        self.grade(self.rng.choice(self.zips), self.paths)

    def load(self, page=None):
        page = self.rng.choice(self.pages) if page is None else page
        for key, paper in self.papers.items():
            page[key] = Model(list(paper.works), dict(paper.marks))

    def mark(self):
        choice = self.rng.choice
        key, question = choice(list(self.papers)), choice(["double", "essay", "essay"])
        shown, paper = choice(self.pages)[key], self.papers[key]
        name = choice(["points", "points", "comment"])
        value, was = choice(TYPED[name]), shown.value(question, name)
        form = {name: value, f"was_{name}": was, "version": str(len(shown.works))}
        action = partial(
            save,
            (pack := Pack.open(self.pack)),
            key,
            pack.source.questions[question],
            form,
        )
        self.perhaps_kill(action, 12)
        stale = [] if paper.value(question, name) in (was, value) else [name]
        stale = stale if paper.current(question, shown.works[-1]) else ["answer"]
        assert action() == stale
        self.seen[stale[0] if stale else "saved"] += 1
        if not stale:
            paper.marks[question, name] = value, shown.works[-1]
        if stale != ["answer"]:
            shown.marks = dict(paper.marks)

    def export(self):
        options = "--worksheet", self.pack.parent / "in.csv"
        self.perhaps_kill(partial(export, self.pack, *options), 40)
        if (path := self.pack.parent / "out" / "worksheet.csv").exists():
            assert len(list(csv.reader(path.read_text("utf-8").splitlines()))) == 4
        grades = {
            int(n): row["grade"] for n, row in export(self.pack, *options).items()
        }
        assert grades == {s: self.papers[key].grade() for s, key in self.keys.items()}
        for key, paper in self.papers.items():
            assert paper.works[-1][1] in feedback(self.pack, key)
            for question in ("double", "essay"):
                kept = given(self.pack, key, question).comment
                assert kept == paper.value(question, "comment")
        self.seen["grades"] += sum(map(bool, grades.values()))


@pytest.mark.parametrize("seed", range(2))
def test_the_grades_are_the_model_s(pack, quick, seed):
    # A killed process must not be the first to run any code, or it would start kernels.
    for test in ("unseen_input", "other_input"):
        warm = pack.parent / test / "pack"
        tp("new", warm)
        source = (pack / "source.ipynb").read_text().replace("unseen_input", test)
        (warm / "source.ipynb").write_text(source)
        grade(warm, {f"{n}.ipynb": answered(code) for n, code in enumerate(CODE)})
    teacher = Teacher(pack, seed)
    acts = {
        "hand_in": 1,
        "replace": 1,
        "regrade": 1,
        "load": 2,
        "mark": 14,
        "export": 1,
    }
    for act in teacher.rng.choices(list(acts), list(acts.values()), k=120):
        getattr(teacher, act)()
    assert tp("grade", pack, *FLAGS)[0] == 0
    teacher.export()
    assert all(
        teacher.seen[n] for n in ("killed", "saved", "answer", "points", "grades")
    )
