"""The zips and worksheets of from_moodle/, which Moodle 4.4 wrote for made-up accounts.

Their notebooks answer source.json, which has four tests and nothing to mark by hand.
"""

import csv
import html
import os
import shutil
import time
import zipfile
from datetime import datetime
from pathlib import Path

import pytest
from tp.making import FLAGS, export, feedback, grade, tp

from classif_tp.moodle import status

pytestmark = pytest.mark.usefixtures("quick")
REAL = Path(__file__).with_name("from_moodle")
INDIVIDUALS = {5: 20, 3: 7.25, 11: 16, 2: 10, 8: 0, 6: 11.25, 7: 12.75, 9: 18.75}
TEAMS = {15: 16, 22: 16, 18: 7.25, 17: 7.25, 20: 0, 19: 0, 13: 10, 14: 10, 12: 10}
DAY = "Thursday, 31 December 2026"
BLIND = {29: 16, 27: 7.25, 23: 0}


@pytest.fixture
def take(pack):
    shutil.copyfile(REAL / "source.json", pack / "source.ipynb")

    def take(name):
        assert tp("grade", pack, REAL / f"{name}.zip", *FLAGS)[0] == 0
        return pack

    return take


class Sent:
    """An export with a real worksheet, in which each pair of texts is swapped."""

    def __init__(self, pack, name, *swaps, options=()):
        text = (REAL / f"{name}.csv").read_text("utf-8")
        for old, new in swaps:
            assert old in text
            text = text.replace(old, new)
        (path := pack.parent / "in.csv").write_text(text, "utf-8")
        out = pack.parent / "out"
        self.code, self.said = tp(
            "export", pack, "--out", out, "--worksheet", path, *options
        )
        if self.code:
            return
        with (out / "worksheet.csv").open(encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        self.grades, self.comments = {}, {}
        for row in rows:
            first, *_, comment = row.values()
            number = int(first.removeprefix("Participant"))
            self.grades[number] = float(
                row.get("Grade", row.get("Note")).replace(",", ".")
            )
            self.comments[number] = comment
        with (out / "grades.csv").open(encoding="utf-8") as file:
            self.lines = {row["participant"]: row for row in csv.DictReader(file)}
        with zipfile.ZipFile(out / "feedback.zip") as archive:
            self.pages = {name.split("_")[1] for name in archive.namelist()}
        self.listed = self.said.partition("Look at")[2].splitlines()[1:]

    def about(self, number):
        return "".join(line for line in self.listed if f"({number})" in line)


@pytest.mark.parametrize(
    ("archive", "worksheet", "grades"),
    [
        ("indiv-folders", "indiv", INDIVIDUALS),
        ("indiv-flat", "indiv", INDIVIDUALS),
        ("flow", "flow", {40: 16, 38: 7.25}),
        ("flow", "flow-released", {40: 16, 38: 7.25}),
        ("teams", "teams", TEAMS),
        ("teams-fr", "teams-fr", TEAMS),
        ("teams-blind", "teams-blind", {74: 16, 67: 7.25, 72: 7.25}),
        ("blind", "blind", BLIND),
        ("blind", "blind-revealed", BLIND),
        ("blind-revealed", "blind-revealed", BLIND),
    ],
)
def test_every_mark_reaches_its_student(take, archive, worksheet, grades):
    sent = Sent(take(archive), worksheet)
    assert sent.grades == grades and "unnoticed" not in sent.said
    assert ('"Released"' in sent.said) == (worksheet == "flow")
    assert ("are revealed" in sent.said) == worksheet.endswith("blind")
    assert bool(sent.listed) == (worksheet in ("indiv", "teams", "teams-fr"))


@pytest.mark.parametrize(
    ("archive", "worksheet", "number", "name"),
    [
        ("indiv-flat", "indiv", 3, "Seán O'Brien"),
        ("teams", "teams", 1, "A & B"),
        ("teams", "teams", 2, "L'équipe_2"),
    ],
)
def test_a_page_has_the_name_that_the_zip_mangles(
    take, archive, worksheet, number, name
):
    Sent(pack := take(archive), worksheet)
    assert f"<h1>Feedback for {name}</h1>" in html.unescape(feedback(pack, number))


def test_the_late_the_draft_and_the_reopened_are_listed(take):
    sent = Sent(take("indiv-flat"), "indiv")
    assert sent.listed == [
        "  Léa D’Retard (6): Late by 2 secs.",
        "  Dora Draft (7): A draft, which was never submitted.",
        "  Rita Rouvert (4): Reopened in Moodle, and nothing was handed in since.",
    ]
    assert [n for n, line in sent.lines.items() if line["late by"]] == ["6"]


@pytest.mark.parametrize("exported_before", [True, False])
def test_nothing_typed_in_moodle_is_overwritten(take, exported_before):
    pack = take("indiv-flat")
    if exported_before:
        Sent(pack, "indiv")
    tp("papers", pack, 3, "--adjust", "-1", "--reason", "x < 3")
    sent = Sent(pack, "indiv-after")
    assert sent.grades == {3: 6.25, 11: 16, 8: 0, 6: 11.25, 7: 12.75, 9: 18.75}
    assert sent.pages == set(map(str, sent.grades))
    assert sent.comments[3].endswith("q4: 0/10, Adjustment (x &lt; 3): -1")
    assert "Moodle has 19.00, and the pack 20. Not sent." in sent.about(5)
    assert "overridden" in sent.about(2) and "keeps its grade of 3.00" in sent.about(10)
    assert "newer worksheet" in Sent(pack, "indiv").about(5)

    forced = Sent(pack, "indiv-after", options=["--overwrite", 5, "--overwrite", 2])
    assert forced.grades == sent.grades | {5: 20}
    tp("papers", pack, 5, "--adjust", "-1", "--reason", "Late")
    agreed = Sent(pack, "indiv-after")
    assert 5 not in agreed.grades and "5" in agreed.pages and "stays" in agreed.about(5)
    assert "19 / 20" in feedback(pack, 5) and agreed.lines["5"]["status"] == "graded"


def test_papers_that_came_after_the_zip_wait_for_a_new_one(take):
    sent = Sent(pack := take("flow"), "flow-later")
    assert sent.grades == {40: 16} and sent.pages == {"40"}
    assert "newer than the zip" in sent.about(38) and "pack lacks" in sent.about(39)
    assert {sent.lines[n]["status"] for n in ("38", "39")} == {"needs review"}
    assert 38 not in Sent(take("flow"), "flow-later").grades
    # A zip that is downloaded afterwards has the same files: he only pressed "Submit".
    again = shutil.copyfile(REAL / "flow.zip", pack.parent / "again.zip")
    os.utime(again, (time.time() + 5,) * 2)
    tp("grade", pack, again, *FLAGS)
    assert Sent(pack, "flow-later").grades == {40: 16, 38: 7.25}


@pytest.mark.parametrize("hour", ["5", "1"])
def test_another_time_zone_is_not_a_new_paper(take, hour):
    first = f'29","Submitted for grading",,20.00,Yes,"{DAY}, {hour}'
    swaps = (", 3:19", f", {hour}:19"), (f"{first}:19", f"{first}:40")
    assert Sent(take("blind"), "blind", *swaps).grades == {27: 7.25, 23: 0}


@pytest.mark.parametrize(
    ("now", "words"), [("Reopened", "old attempt"), ("No submission", "removed")]
)
def test_a_mark_never_lands_on_another_attempt(take, now, words):
    swap = 'ob@example.invalid,"Submitted for grading', f'ob@example.invalid,"{now}'
    sent = Sent(take("flow"), "flow", swap)
    assert sent.grades == {40: 16} and sent.pages == {"40"} and words in sent.about(38)


def test_a_paper_sent_by_mail_needs_no_submission_in_moodle(take):
    pack = take("flow")
    with zipfile.ZipFile(REAL / "flow.zip") as archive:
        grade(pack, {"39.ipynb": archive.read(archive.namelist()[0])})
    assert Sent(pack, "flow").grades == {40: 16, 38: 7.25, 39: 16}


def test_a_withdrawn_paper_s_grade_is_named(take):
    said = tp("papers", pack := take("flow"), 38, "--withdraw")[1]
    assert "the grade from 7.25/20 to none (the paper was withdrawn)" in said
    sent = Sent(pack, "flow-released")
    assert sent.about(38).endswith("grade of 7.25, but the paper is withdrawn.")


def test_the_default_group_is_named(take):
    sent = Sent(take("teams-two-groups"), "teams-two-groups")
    assert all("In no team or in two" in sent.about(n) for n in (85, 81, 82, 88))


def test_a_zero_is_named_only_where_moodle_skips_it(take):
    row = f'zero@example.invalid,"Submitted for grading",,20.00,Yes,"{DAY}, 3:19 AM",'
    swap = f"{row}-", f'{row}"{DAY}, 3:20 AM"'
    assert "may skip this 0" in Sent(take("indiv-flat"), "indiv", swap).about(8)


def test_other_names_are_refused_and_one_other_name_gets_no_mark(take):
    pack = take("indiv-flat")
    sent = Sent(pack, "indiv", ("Dora Draft", "Dora Other"))
    assert 7 not in sent.grades and "Dora Other in the worksheet" in sent.said
    names = ["Éloïse", "Seán", "Jean", "Zoé", "Léa", "Dora", "Rémi"]
    refused = Sent(pack, "indiv", *((name, "Kim") for name in names))
    assert "not this assignment's" in refused.code
    assert export(pack)["7"]["grade"] == "12.75"


def test_what_moodle_would_refuse_or_we_cannot_read_is_said(take):
    swaps = ("(grade)", "(x)"), (f"{DAY},", "01/02/2027")
    sent = Sent(take("flow"), "flow", *swaps, ("20.00", "20.000"))
    assert sent.grades == {40: 16, 38: 7.25}
    assert "refuses a worksheet" in sent.said and "cannot be read" in sent.said


@pytest.mark.parametrize(
    "text",
    [
        "Tuesday, 2 March 2027, 3:05 PM",
        "Tuesday, March 2, 2027, 3:05 pm",
        "mardi 2 mars 2027, 15:05",
        "2027-03-02 15:05:00",
    ],
)
def test_dates(text):
    assert status.date(text) == datetime(2027, 3, 2, 15, 5)


def test_lateness_in_french():
    late = "Remis pour évaluation - En retard de 1 jour 2 heures - Noté"
    assert status.lateness(late) == "1 jour 2 heures"
    assert not status.lateness(
        "Pas de travail remis - Le devoir est en retard de 1 jour"
    )
