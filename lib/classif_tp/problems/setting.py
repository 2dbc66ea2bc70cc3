"""From a command's options and the course's settings to a quiz or an exam."""

import os
from pathlib import Path
from random import Random

from classif_tp.errors import Refusal
from classif_tp.problems import exam as exams
from classif_tp.problems import exam_draw, problem
from classif_tp.problems import quiz as quizzes
from classif_tp.setting import bank
from classif_tp.setting.draw import read_chapters

MINUTES = 120


def quiz(
    out: Path, chapters: str | None, language: str | None, private: Path | None
) -> list[str]:
    """Write a quiz; gives lines for the teacher."""
    _keep_private(out)
    if out.suffix.lower() != ".xml":
        raise Refusal(f"The name of the quiz must end in .xml, and {out} does not.")
    problems, notes = _problems(chapters or _course()["chapters"], private)
    lines = quizzes.write(out, problems, _language(language), Random())
    advice = "In Moodle, import it once, and add a random question from each category."
    return [*lines, *notes, f"Wrote {out}. {advice}"]


def exam(
    folder: Path,
    chapters: str | None,
    minutes: int | None,
    language: str | None,
    private: Path | None,
    avoid: list[Path],
) -> list[str]:
    """Draw an exam unless the folder holds one, and write its pages."""
    _keep_private(folder)
    if (folder / exams.SOURCE).exists():
        if chapters or minutes or language or private or avoid:
            raise Refusal(
                f"{folder} holds an exam already. To write its pages again, give no "
                "option. To draw another, name a new folder."
            )
        return exams.write_pages(folder)
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise Refusal(f"{folder} already exists. Name a new or an empty folder.")

    earlier = [exams.read(old) for old in avoid]
    head: bank.Table = _course() | {"minutes": MINUTES, "language": None}
    head |= {key: earlier[0][key] for key in head} if earlier else {}
    head["chapters"] = chapters or head["chapters"]
    head["minutes"] = minutes or head["minutes"]
    head["language"] = _language(language or head["language"])
    problems, notes = _problems(head["chapters"], private)
    sat = [exercise for old in earlier for exercise in old["exercise"]]
    used, rng = {str(name) for one in sat for name in one["problems"]}, Random()
    chosen = exam_draw.choose(problems, head["minutes"], used, rng)
    numbers = {exercise["numbers"] for exercise in sat}
    draws = [one.draws("exam", 1, rng, numbers)[0] for one in chosen]
    exams.create(folder, exam_draw.files(head, draws, resit=bool(avoid)))
    lines = [
        f"{p.kind:8}{p.minutes:3g} min  {p.name}{' (private)' * p.private}"
        + " (set before, with other numbers)" * (p.name in used)
        for p in chosen
    ]
    if left := [p.path.name for p in problems if p.private and p not in chosen]:
        notes.append(
            f"Left out, for their minutes, `not_with` or --avoid: {', '.join(left)}."
        )
    return [*lines, *notes, *exams.write_pages(folder)]


def _problems(
    chapters: str, private: Path | None
) -> tuple[list[problem.Problem], list[str]]:
    """Those that need only these chapters, and a line on the teacher's that do not."""
    problems = problem.load(private)
    if not chapters:
        return problems, []
    taught = read_chapters(chapters)
    kept = [p for p in problems if taught.issuperset(p.chapters)]
    if not kept:
        raise Refusal(f"The bank has no problem on chapters {chapters} alone.")
    left = ", ".join(p.path.name for p in problems if p.private and p not in kept)
    return kept, [f"Left out, for their chapters: {left}."] if left else []


def _language(language: str | None) -> str:
    if (language := (language or bank.LANGUAGES[0]).lower()) not in bank.LANGUAGES:
        raise Refusal(f"--language must be {' or '.join(bank.LANGUAGES)}.")
    return language


def _book(path: Path) -> Path | None:
    """The checkout of the book that holds this path."""
    path = path.resolve()
    return next((p for p in (path, *path.parents) if (p / "_toc.yml").is_file()), None)


def _keep_private(path: Path) -> None:
    if book := _book(path):
        raise Refusal(
            f"{path} is inside the book ({book}), whose site or repository would "
            "publish the answers. Name a place outside it."
        )


def _course() -> bank.Table:
    """The settings of the checkout that we are in, or else of the one that we run."""
    book, written = _book(Path.cwd()) or _book(Path(__file__)), {}
    if book and (book / "course.toml").is_file():
        written = bank.parse(book / "course.toml")
    course = {
        "course" if key == "title" else key: str(
            os.environ.get(f"BOOK_{key.upper()}") or written.get(key, "")
        ).strip()
        for key in ("title", "institution", "teacher", "chapters")
    }
    taught = course["chapters"].strip("[]")  # The setting may be a list of numbers.
    return course | {"chapters": "" if taught.lower() == "all" else taught}
