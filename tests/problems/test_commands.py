"""`tp exam` and `tp quiz`, as a teacher runs them."""

import base64
import html
import re
import tomllib
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest
from tp.making import tp

from classif_tp.problems import exam_draw, figures, pencil, problem, quiz
from classif_tp.problems.exam_draw import share_points

ROOT = Path(__file__).parents[2]
MANUAL = re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs/problems.md").read_text())
EXERCISE, OWN = MANUAL
BANK = problem.load()


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    """The public bank is read once and taught whole, and two variants make a pool."""
    monkeypatch.setenv("BOOK_CHAPTERS", "all")
    known, read = {one.path: one for one in BANK}, problem.read
    monkeypatch.setattr(problem, "read", lambda path: known.get(path) or read(path))
    monkeypatch.setattr(quiz, "POOL", 2)


def source(folder):
    return tomllib.loads((folder / "exam.toml").read_text("utf-8"))


def names(folder):
    return {name for one in source(folder)["exercise"] for name in one["problems"]}


def own(tmp_path, text=OWN):
    (tmp_path / "bank").mkdir(exist_ok=True)
    (tmp_path / "bank/mine.toml").write_text(text, "utf-8")
    return "--bank", tmp_path / "bank"


def test_a_french_exam_and_its_resit(tmp_path, monkeypatch):
    monkeypatch.setenv("BOOK_INSTITUTION", "Lycée <b>")
    june, resit = tmp_path / "june", tmp_path / "resit"
    assert tp("exam", june, "--chapters", "1-8", "--language", "FR")[0] == 0
    assert tp("exam", resit, "--avoid", june)[0] == 0
    assert not names(june) & names(resit)
    for folder in june, resit:
        parts = [part for one in source(folder)["exercise"] for part in one["part"]]
        assert sum(part["points"] for part in parts) == 20
        assert max(int(name[:2]) for name in names(folder)) == 8
        paper, scheme = (
            (folder / f"{name}.html").read_text("utf-8") for name in ("paper", "scheme")
        )
        assert "Lycée &lt;b&gt;" in paper and "Noté sur 20" in paper
        assert 'class="solution"' not in paper and "Examen blanc" not in paper
        assert scheme.count('class="solution"') == len(parts)
        assert (folder / ".gitignore").read_text() == "*\n"


@pytest.mark.parametrize(("last", "minutes"), [(2, 45), (4, 90), (7, 120), (12, 240)])
def test_a_paper_fills_its_time_over_the_chapters(last, minutes):
    taught = [one for one in BANK if max(one.chapters) <= last]
    for seed in range(20):
        chosen = exam_draw.choose(taught, minutes, set(), Random(seed))
        assert 0.9 * minutes - 8 <= sum(p.minutes for p in chosen) <= 0.9 * minutes
        assert {max(one.chapters) for one in chosen} == set(range(1, last + 1))
        assert sum(one.kind == "proof" for one in chosen) == (minutes > 60)
        assert not any(a.clashes(b) for a in chosen for b in chosen)


def test_a_resit_from_a_short_bank_has_other_numbers(tmp_path):
    june, resit = tmp_path / "june", tmp_path / "resit"
    assert tp("exam", june, "--chapters", "12", "--minutes", 30)[0] == 0
    assert "with other numbers" in tp("exam", resit, "--avoid", june)[1]
    old, new = (
        {e.get("numbers") for e in source(f)["exercise"]} for f in (june, resit)
    )
    assert not old & new
    assert "Lower --minutes" in tp("exam", tmp_path / "long", "--chapters", "12")[0]
    assert not (tmp_path / "long").exists()


def test_an_edited_exam_is_written_again_and_never_redrawn(tmp_path):
    path = (folder := tmp_path / "exam") / "exam.toml"
    assert tp("exam", folder, "--minutes", 20, *own(tmp_path))[0] == 0
    assert "mine" in names(folder)
    edited = path.read_text("utf-8").replace('date = ""', 'date = "12 May"') + EXERCISE
    path.write_text(edited, "utf-8")
    assert "tree.png is not a picture" in tp("exam", folder)[0]
    (folder / "tree.png").write_bytes(figures.png(figures.Curve([(0, 0), (1, 1)])))
    assert "no longer add up to 20" in tp("exam", folder)[1]
    paper = (folder / "paper.html").read_text("utf-8")
    assert "12 May" in paper and "Un arbre" in paper and "out of 21.5" in paper
    assert "holds an exam already" in tp("exam", folder, "--minutes", 60)[0]
    assert path.read_text("utf-8") == edited
    for old, new, cause in [
        (
            "points = 1.5",
            'points = "1,5"',
            r"in exercise \d, `points` must be a number",
        ),
        (r"$\eta(x)$ between", r"$x^$ between", r"the formula x\^ cannot be read"),
    ]:
        path.write_text(edited.replace(old, new), "utf-8")
        assert re.search(f"exam.toml cannot be used: {cause}", tp("exam", folder)[0])
    assert (folder / "paper.html").read_text("utf-8") == paper


def test_nothing_is_written_where_the_book_would_publish_it(tmp_path):
    (book := tmp_path / "book").mkdir()
    (book / "_toc.yml").touch()
    (tmp_path / "link").symlink_to(book)
    assert "inside the book" in tp("exam", tmp_path / "link/exercises/exams/2027")[0]
    assert "inside the book" in tp("quiz", "--out", book / "_static/quiz.xml")[0]
    assert [path.name for path in book.iterdir()] == ["_toc.yml"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("minutes", "minute", "`minute` is misspelt"),
        ('"problem"', '"exercise"', "`kind` must be one of"),
        ("right % false", "False", "meets every `need`"),
        ("F(right,", "F(rihgt,", "`draw` raised NameError"),
        ("<<precision>>", "<<recall>>", "`recall` raised NameError"),
        ('answer = "precision"', "answer = \"'a'\"", "is not a number"),
        ('[["1 - precision",', "[[0.5,", "each of `wrong` must read"),
        ("Précision>>", "Précision", "is not closed"),
        ("sa précision", r"$\beta$", r"a text with \beta must go between"),
    ],
)
def test_a_faulty_problem_is_named_with_its_cause(tmp_path, old, new, cause):
    bank = own(tmp_path, OWN.replace(old, new))
    message = tp("quiz", "--out", tmp_path / "quiz.xml", *bank)[0]
    assert "mine.toml cannot be used" in message and cause in message


def test_a_quiz_reads_as_moodle_reads_it(tmp_path):
    hint = r"$\frac{1}{2} < x$ ~ #1"
    bank = own(tmp_path, OWN.replace("Comptez les spams.", hint.replace("\\", "\\\\")))
    out = tmp_path / "quiz.xml"
    assert tp("quiz", "--out", out, "--chapters", 11, "--language", "fr", *bank)[0] == 0
    questions = list(ElementTree.parse(out).getroot())
    assert [q.get("type") for q in questions] == ["category", "cloze", "cloze"] * 8
    path = "$course$/top/Classification/Chapitre 11/Précision (mine)"
    assert questions[-3].findtext("category/text") == path
    number = r"-?\d+(?:\.\d+)?"
    for question in questions[1::3] + questions[2::3]:
        text = question.findtext("questiontext/text")
        fields = re.findall(r"\{\d:NUMERICAL:(.*?)(?<!\\)\}</p>", text)
        assert len(fields) == text.count("<li>") > 0 and "$" not in text
        for right, *wrong, wide in (field.split("~") for field in fields):
            # The longest choice sets the width of the box.
            assert wide == quiz.WIDE
            assert len(wide.split(":")[0][3:]) >= len(right.split(":")[0][1:])
            assert re.fullmatch(f"={number}:{number}", right)
            assert all(re.match(f"%0%{number}:{number}#", one) for one in wrong)
            assert not re.search(r"(?<!\\)\}", "".join(wrong))
        files = [base64.b64decode(file.text)[1:4] for file in question.iter("file")]
        assert files == [b"PNG"] * text.count("@@PLUGINFILE@@")
    spams, good = map(int, re.search(r"signale (\d+) spams et (\d+)", text).groups())
    assert float(right[1:].split(":")[0]) == pytest.approx(spams / (spams + good))
    shown = html.unescape(wrong[0].partition("#")[2]).replace(r"\}", "}")
    assert shown.endswith(r"\(\frac{1}{2} &lt; x\)</span> ~ \#1")


@pytest.mark.parametrize(
    ("answer", "tolerance", "slip", "typed", "hinted"),
    [
        (3, 0, 1 / 6, 0.167, True),
        (0.4887, 0.004887, 1.875, 1.88, True),
        (0.5, 0.005, 0.1, 0.104, True),
        (2376, 0, 2375, 2374.9, False),
        (713.5, 0.2, 715, 713.9, False),
    ],
)
def test_a_rounded_slip_keeps_its_hint(answer, tolerance, slip, typed, hinted):
    part = problem.Part("", 1, "", answer, tolerance, [(slip, "Hint")])
    value, reach = re.search(r"~%0%(.*?):(.*?)#Hint", quiz._field(part, 1)).groups()
    assert (abs(typed - float(value)) <= float(reach)) == hinted


def test_a_quiz_says_when_three_digits_are_too_few(tmp_path):
    assert tp("quiz", "--out", tmp_path / "quiz.xml", "--chapters", 3)[0] == 0
    for question in ElementTree.parse(tmp_path / "quiz.xml").iter("questiontext"):
        text = question.findtext("text")
        assert "whole number in full" in text and "more if the question asks" in text


def test_numbers_and_french_typography():
    values = [0.1 + 0.2, -1e-17, 100.0, 2 / 3, 0.00012345678, 1234.56789012]
    assert pencil.tex(values).split(pencil.SEPARATOR) == (
        ["0.3", "0", "100", "0.6667", "0.0001235", "1234.6"]
    )
    text = f"« 0.5 » : ${pencil.tex((0.5, -1))}$, `x = 0.5 ;` ?"
    expected = "«~0,5~»~: $(0{,}5\\,;\\, -1)$, `x = 0.5 ;`~?"
    assert problem.typeset(text, "fr") == expected.replace("~", "\xa0")


def test_an_exercises_points_follow_its_minutes_however_it_is_cut():
    points = share_points([6, 8, 8, 58], [[1, 1, 1, 1], [1], [1, 1, 1], [3, 1]])
    exercises = [points[:4], points[4:5], points[5:8], points[8:]]
    assert [sum(parts) for parts in exercises] == [1.5, 2, 2, 14.5]
