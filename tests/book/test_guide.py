"""The teacher's plans agree with the chapters and the sheets."""

import re
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "chapters/teachers-guide.md").read_text(encoding="utf-8")
CHAPTERS = sorted(ROOT.glob("chapters/[0-9]*.ipynb"))
PLANS = dict(re.findall(r"^### Class (\d+):(.*?)(?=^##|\Z)", GUIDE, re.M | re.S))


def prose(path):
    cells = nbformat.read(path, 4).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def plan_of(chapter):
    return PLANS[str(int(chapter.name[:2]))]


def rows(plan):
    found = re.findall(r"^\| (\d+) \| (.+?) \|", plan, re.M)
    return [(what, int(minutes)) for minutes, what in found]


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_a_plan_takes_150_minutes_with_a_break(chapter):
    plan = rows(plan_of(chapter))
    assert sum(minutes for _, minutes in plan) == 150
    assert ("Break", 10) in plan


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_a_plan_gives_each_core_section_its_time_and_leaves_the_rest(chapter):
    plan, text = plan_of(chapter), prose(chapter)
    heading = r"^\((sec-[\w-]+)\)=\n+## .+\n+\*"
    core = re.findall(heading + r"Core, (\d+) minutes", text, re.M)
    taught = [
        (label[1], str(minutes))
        for what, minutes in rows(plan)
        if (label := re.search(r"<(sec-[\w-]+)>", what))
    ]
    assert taught == core
    reading = re.search(r"\*\*To read\.\*\*.*", plan)[0]
    for label in re.findall(heading + "Further", text, re.M):
        assert f"<{label}>" in reading


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_each_exercise_is_done_in_the_room_in_its_time_or_at_home(chapter):
    plan, sheet = plan_of(chapter), prose(ROOT / "exercises" / chapter.name)
    times = dict(re.findall(r"^## Exercise (\d+):.*\n+\*.*, (\d+) min", sheet, re.M))
    in_the_room = {
        number[1]: str(minutes)
        for what, minutes in rows(plan)
        if (number := re.match(r"Exercise (\d+)", what))
    }
    at_home = re.findall(r"\d+", re.search(r"\*\*At home\.\*\*.*", plan)[0])
    assert in_the_room.items() <= times.items()
    assert sorted([*in_the_room, *at_home]) == sorted(times)
