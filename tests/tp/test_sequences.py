"""Random sequences of a teacher's acts end with the grades that a model predicts.

The model has three rules. A mark counts for the answer and the question that were
seen. Each move is reported. What was typed in Moodle stays.
"""

import json
import random
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial

import pytest
from tp.making import (
    DOUBLE,
    FLAGS,
    answered,
    edit_source,
    export,
    feedback,
    grade,
    killed,
    mark,
    tp,
    zipped,
)
from tp.moodle import Moodle

from classif_tp.pack import rubric
from classif_tp.pack.folder import Pack
from classif_tp.running import autograde
from classif_tp.running.session import STOPPED

WRONG, SLOW = "def double(x):\n    return x + 3", f"{DOUBLE}  # slow"
WORKS = [(code, essay) for code in (DOUBLE, WRONG, SLOW) for essay in ("One.", "Two.")]
TEAMS = {1: ("A & B", [2, 3]), 2: ("C", [1])}
QUESTIONS = ["double", "essay"]
# Each edit of the source swaps two texts.
EDITS = {
    "test": ("unseen_input", "other_input"),
    "double": ('"points": 2', '"points": 4'),
    "essay": ('"points": 5', '"points": 10'),
    "statement": ("Why is", "How is"),
}
MOVE = re.compile(r"(the \w+|\w+) from (\S+)(?: \(earlier \S+\))? to (\S+)")


@dataclass
class Model:
    """One paper. Its last work counts; a mark is [points, ticked, work, question]."""

    works: list = field(default_factory=list)
    marks: dict = field(default_factory=dict)
    adjustment: float = 0


class Teacher:
    def __init__(self, pack, seed):
        self.pack, self.rng, self.seen = pack, random.Random(seed), Counter()
        teams = TEAMS if seed % 2 else None
        self.moodle = Moodle({1: "Ann", 2: "Bob", 3: "Cy"}, teams, french=bool(teams))
        self.keys = {1: "2", 2: "1", 3: "1"} if teams else {1: "1", 2: "2", 3: "3"}
        self.papers = {key: Model() for key in self.keys.values()}
        self.paths = {key: self.moodle.path(s) for s, key in self.keys.items()}
        self.edited, self.limit = dict.fromkeys(EDITS, 0), 30
        self.zips, self.ledger, self.read, self.typed = [], {}, 0, set()
        with (opened := Pack.open(pack)).transaction(write=True) as db:
            self.item = rubric.add(db, opened.wording("essay"), "An idea", 1)
        self.worth = 1
        self.hand_in()

    # The model.

    def question(self, name):
        """Its maximum and its statement."""
        most = {"double": 2, "essay": 5}[name] * (1 + self.edited[name])
        return most, name == "essay" and self.edited["statement"]

    def given(self, one):
        points, ticked, _, (most, _) = one
        return min(most, max(0, points + ticked * self.worth))

    def points(self, paper, name):
        at, work = QUESTIONS.index(name), paper.works[-1]
        if one := paper.marks.get(name):
            seen = one[2][at] == work[at] and one[3] == self.question(name)
            return self.given(one) if seen else None
        right = work[0] == DOUBLE or (work[0] == SLOW and self.limit > 30)
        return right * self.question(name)[0] if name == "double" else None

    def marks(self, paper):
        marks = {q: (self.points(paper, q), self.question(q)[0]) for q in QUESTIONS}
        points, most = zip(*marks.values(), (3, 3), strict=True)
        total = None if None in points else sum(points) + paper.adjustment
        total = total and min(max(0, total), sum(most))
        return marks | {"the grade": (total, sum(most))}

    # A command, perhaps killed once; then its reports must lead to the model's marks.

    def command(self, *arguments, refused=False):
        action = partial(tp, arguments[0], self.pack, *arguments[1:])
        twice = arguments[0] != "settle" and self.rng.random() < 0.2
        self.seen["killed"] += twice and killed(self.rng.randint(1, 250), action)
        code, said = action()
        assert bool(code) == refused
        with Pack.open(self.pack).transaction() as db:
            query = "SELECT id, paper, lines FROM reports WHERE id > ?"
            reports = db.execute(query, [self.read]).fetchall()
        for number, key, lines in reports:
            self.read = number
            for line in json.loads(lines):
                assert twice or line in said
                name, old, new = MOVE.match(line).groups()
                assert name == "the grade" or line.endswith(")")
                assert self.ledger.get((key, name), old) == old, line
                self.ledger[key, name] = new
                self.seen["moves"] += 1
        for key, paper in self.papers.items():
            for name, (points, most) in self.marks(paper).items():
                if points is not None:
                    now = f"{points:g}/{most:g}"
                    assert self.ledger.setdefault((key, name), now) == now
                else:
                    assert self.ledger.get((key, name), "none") == "none"
        return said

    # The acts.

    def grade(self, works, paths):
        files = {paths[key]: answered(w[0], essay=w[1]) for key, w in works.items()}
        (path := self.pack.parent / "moodle.zip").write_bytes(zipped(files))
        for key, work in works.items():
            self.papers[key].works += [work] * (work not in self.papers[key].works)
        self.command("grade", path, *FLAGS)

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

    def edit(self):
        name = self.rng.choice(list(EDITS))
        now = self.edited[name]
        edit_source(self.pack, EDITS[name][now], EDITS[name][1 - now])
        self.edited[name] = 1 - now
        if name == "test" or self.rng.random() < 0.5:
            self.grade(self.rng.choice(self.zips), self.paths)

    def change_limit(self):
        self.limit = 150 - self.limit
        self.command("grade", "--timeout", self.limit, *FLAGS)

    def mark(self):
        key, name = (
            self.rng.choice(list(self.papers)),
            self.rng.choice([*QUESTIONS, "essay"]),
        )
        points, paper = self.rng.choice([None, 0, 0.5, 1.5]), self.papers[key]
        ticked = name == "essay" and self.rng.random() < 0.5
        mark(self.pack, key, name, points, ticks=[self.item.key] * ticked)
        paper.marks[name] = [points or 0, ticked, paper.works[-1], self.question(name)]
        if points is None and not ticked:
            del paper.marks[name]

    def repoint(self):
        self.worth = self.rng.choice([0.5, 1, 2])
        with (pack := Pack.open(self.pack)).transaction(write=True) as db:
            rubric.change(db, pack.wording("essay"), self.item.key, points=self.worth)

    def adjust(self):
        key = self.rng.choice(list(self.papers))
        self.papers[key].adjustment = points = self.rng.choice([0, -1, -9, 2])
        self.command("papers", key, "--adjust", points, "--reason", "Late")

    def settle(self):
        for name in QUESTIONS:
            now, how = self.question(name), self.rng.choice(["keep", "scale", "again"])
            papers = [p for p in self.papers.values() if name in p.marks]
            waiting = [p.marks[name] for p in papers if p.marks[name][3] != now]
            ratios = [now[0] / one[3][0] if how == "scale" else 1 for one in waiting]
            wanted = [self.given(o) * r for o, r in zip(waiting, ratios, strict=True)]
            if not waiting or (how == "keep" and max(wanted) > now[0]):
                self.command("settle", name, f"--{how}", refused=True)
                continue
            # The item is scaled too, unless a mark that does not wait has it.
            scales = {r for one, r in zip(waiting, ratios, strict=True) if one[1]}
            used = any(p.marks[name][1] and p.marks[name][3] == now for p in papers)
            self.worth *= scales.pop() if len(scales) == 1 and not used else 1
            for paper in papers:
                if how == "again" and paper.marks[name][3] != now:
                    del paper.marks[name]
            for one, points in zip(waiting, wanted, strict=True):
                one[0], one[3] = points - one[1] * self.worth, now
            self.command("settle", name, f"--{how}")
            self.seen["settled"] += 1

    def type_in_moodle(self):
        self.typed.add(student := self.rng.choice(list(self.keys)))
        if self.rng.random() < 0.5:
            self.moodle.comments[student] = "Seen in person."
        else:
            self.moodle.grades[student] = 0.01

    def export(self):
        moodle, out = self.moodle, self.pack.parent / "out"
        (path := self.pack.parent / "in.csv").write_bytes(moodle.worksheet())
        forced = [s for s in sorted(self.typed) if self.rng.random() < 0.3]
        options = [word for student in forced for word in ("--overwrite", student)]
        said = self.command("export", "--out", out, "--worksheet", path, *options)
        grades, comments, pages = (
            dict(moodle.grades),
            dict(moodle.comments),
            dict(moodle.feedback),
        )
        records = set(moodle.records)
        moodle.upload_worksheet(out / "worksheet.csv", ticked=True)
        moodle.upload_feedback(out / "feedback.zip")
        for student, key in self.keys.items():
            total, most = self.marks(self.papers[key])["the grade"]
            assert self.papers[key].works[-1][1] in feedback(self.pack, key)
            named = f"({student})" in said.partition("Look at")[2]
            if total is None or student in self.typed.difference(forced):
                assert moodle.grades.get(student) == grades.get(student)
                assert moodle.comments.get(student) == comments.get(student)
                assert named or (total is None and student not in grades)
                assert total is not None or moodle.feedback.get(student) == pages.get(
                    student
                )
                self.seen["kept"] += total is not None
            elif total or student in grades or student not in records:
                assert moodle.grades[student] == round(total / most * 20, 2)
                self.typed.discard(student)
                self.seen["grades"] += 1
            else:  # Moodle skipped the 0: the teacher is told, and types it.
                assert named
                moodle.grades[student] = 0
                self.typed.discard(student)


@pytest.fixture
def slow(quick, monkeypatch):
    """The slow answer is stopped unless the limit is raised. No test waits for it."""
    real = autograde.run

    def run(plan, sandbox, timeout):
        stopped = timeout <= 30 and any(s.block.source == SLOW for s in plan.steps)
        steps = [
            replace(s, block=replace(s.block, source=WRONG if stopped else DOUBLE))
            if s.block.source == SLOW
            else s
            for s in plan.steps
        ]
        results = real(replace(plan, steps=steps), sandbox, timeout)
        return [
            replace(r, error=STOPPED) if r.error and stopped else r for r in results
        ]

    monkeypatch.setattr(autograde, "run", run)


@pytest.mark.parametrize("seed", range(2))
def test_the_grades_are_the_model_s_and_every_move_is_reported(pack, slow, seed):
    # A killed process must not be the first to run any code, or it would start kernels.
    for test in EDITS["test"]:
        warm = pack.parent / test / "pack"
        tp("new", warm)
        source = (pack / "source.ipynb").read_text().replace("unseen_input", test)
        (warm / "source.ipynb").write_text(source)
        grade(warm, {"1.ipynb": answered(), "2.ipynb": answered(WRONG)})
    teacher = Teacher(pack, seed)
    acts = dict.fromkeys(["hand_in", "replace", "change_limit", "repoint", "adjust"], 1)
    acts |= {"type_in_moodle": 1, "edit": 2, "settle": 3, "export": 3, "mark": 8}
    for act in teacher.rng.choices(list(acts), list(acts.values()), k=130):
        getattr(teacher, act)()
    teacher.export()
    rows = export(pack, "--worksheet", pack.parent / "in.csv")
    for student, key in teacher.keys.items():
        total = teacher.marks(teacher.papers[key])["the grade"][0]
        assert rows[str(student)]["grade"] == ("" if total is None else f"{total:g}")
    assert all(
        teacher.seen[n] for n in ("killed", "moves", "settled", "kept", "grades")
    )
