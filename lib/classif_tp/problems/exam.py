"""An exam's folder: its source, and the paper and marking scheme written from it."""

import mimetypes
import re
from pathlib import Path

from classif_tp.errors import Refusal
from classif_tp.language import speaking
from classif_tp.pack.files import write_whole
from classif_tp.pages.render import render
from classif_tp.problems import web
from classif_tp.problems.exam_draw import TOTAL
from classif_tp.setting import bank
from classif_tp.setting.bank import NUMBER, Table, blaming, check_keys

SOURCE = "exam.toml"
COURSE = ["course", "institution", "teacher", "chapters"]
HEAD = ["title", "date", *COURSE, "rules", "marking"]
TOP = dict.fromkeys([*HEAD, "language"], str) | {"minutes": NUMBER, "exercise": list}
EXTRAS = ["statement", "figure", "alt", "numbers"]
EXERCISE = dict.fromkeys(["title", *EXTRAS], str) | {"problems": list, "part": list}
PART = {"points": NUMBER, "ask": str, "solution": str}
UNREAD_FORMULA = re.compile(r'class="math[^"]*">\s*<code>(.*?)</code>', re.DOTALL)
# A browser would break the line between a formula and its full stop.
STOPPED_FORMULA = re.compile(r"(</math>)(</span>)(\xa0?[.,;:?)]+)")


def create(folder: Path, files: dict[str, bytes]) -> None:
    """A private folder, which git ignores."""
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    for name, content in ({".gitignore": b"*\n"} | files).items():
        write_whole(folder / name, content)


def read(folder: Path) -> Table:
    """The source, with an empty text for each that it leaves out."""
    if not (path := folder / SOURCE).is_file():
        raise Refusal(f"{folder} is not an exam: it has no {SOURCE}.")
    exam = bank.parse(path)
    with blaming(path):
        check_keys(exam, TOP, "the top of the file", set(HEAD))
        if exam["language"] not in bank.LANGUAGES:
            raise ValueError(f"`language` must be {' or '.join(bank.LANGUAGES)}")
    for number, exercise in enumerate(exam["exercise"], 1):
        with blaming(path, f"in exercise {number}, "):
            check_keys(exercise, EXERCISE, "an exercise", {*EXTRAS, "problems"})
            for part in exercise["part"]:
                check_keys(part, PART, "a part", set())
        exercise |= dict.fromkeys([*EXTRAS, "problems"], "") | exercise
    return dict.fromkeys(HEAD, "") | exam


def write_pages(folder: Path) -> list[str]:
    """Write the paper and the scheme; gives lines for the teacher."""
    exam = read(folder)
    with blaming(folder / SOURCE), speaking(exam["language"]):
        for exercise in exam["exercise"]:
            exercise["points"] = sum(part["points"] for part in exercise["part"])
            exercise["image"] = exercise["figure"] and _image(
                folder / exercise["figure"]
            )
        total = round(sum(exercise["points"] for exercise in exam["exercise"]), 6)
        pages = {
            name: render("exam.html", exam=exam, total=total, scheme=name != "paper")
            for name in ("paper", "scheme")
        }
        if unread := UNREAD_FORMULA.search(pages["scheme"]):
            raise ValueError(f"the formula {unread[1].strip()} cannot be read")
    for name, page in pages.items():
        unbroken = STOPPED_FORMULA.sub(r"\1\3\2", page)
        write_whole(folder / f"{name}.html", unbroken.encode())
    lines = [f"Wrote paper.html and scheme.html in {folder}, out of {total:g}."]
    if total != TOTAL:
        lines.append(f"The points no longer add up to {TOTAL}.")
    if missing := [key for key in ("institution", "date") if not exam[key]]:
        lines.append(f"Fill in the {' and the '.join(missing)} in {folder / SOURCE}.")
    return [*lines, f"After editing {SOURCE}, run `tp exam {folder}` again."]


def _image(path: Path) -> str:
    kind = mimetypes.guess_type(path)[0] or ""
    if not kind.startswith("image/") or not path.is_file():
        raise ValueError(f"the figure {path.name} is not a picture in its folder")
    return f"data:{kind};base64,{web.encoded(path.read_bytes())}"
