"""What Moodle's two imports need, and what they skip without a word."""

import re
from collections import Counter

from classif_tp.moodle.labels import loosely
from classif_tp.moodle.roster import Roster
from classif_tp.moodle.worksheet import HEADINGS, Row
from classif_tp.pack.submissions import Submission

FEEDBACK = "_assignsubmission_file_feedback.html"
RELEASED = ("", "released", "publie", "publiee")
BOX = (
    "Allow updating records that have been modified more recently in Moodle than in "
    "the spreadsheet"
)


def feedback_names(roster: Roster) -> tuple[dict[str, str], list[Submission]]:
    """A file name for each submission's key; and those that Moodle cannot deliver.

    Moodle goes by the number alone, and reads it as a group's if there are teams.
    """
    seats = {s.submission.key: (s.submission, s) for s in roster.seats if s.submission}
    sure = {
        key: one.number
        for key, (one, seat) in seats.items()
        if one.number and not seat.doubt
        if not roster.by_team or (one.name and (one.team or key in roster.teams))
    }
    uses = Counter(sure.values())
    names, by_hand = {}, []
    for key, (one, seat) in seats.items():
        # Moodle splits the file's name at underscores, to find the number.
        name = re.sub(r"[^\w'-]+|_", " ", one.title)[:50].strip() or "Participant"
        if key in sure and uses[one.number] == 1:
            names[key] = f"{name}_{one.number}{FEEDBACK}"
        else:
            names[key] = f"{name}_x{key.removeprefix('x')}{FEEDBACK}"
            by_hand += [] if seat.doubt else [one]
    return names, by_hand


def advice(rows: list[Row]) -> list[str]:
    """How to upload, and what this assignment's settings would silently prevent."""
    first = rows[0]
    language = "French" if first.decimal == "," else "English"
    lines = [
        f"With Moodle in {language}, upload worksheet.csv first, then feedback.zip.",
        f'Tick "{BOX}", or Moodle skips everyone who already has a grade or feedback.',
    ]
    if "graded" not in first.columns:
        heading = HEADINGS["graded"][language == "French"]
        lines.append(f'Moodle refuses a worksheet without its column "{heading}".')
    if "name" not in first.columns:
        lines.append("The gradebook shows nothing until identities are revealed.")
    if any(
        loosely(row.get("workflow")) not in RELEASED
        for row in rows
        if row.grade is not None
    ):
        lines.append('The gradebook shows a grade only once it is "Released".')
    return lines


def blind_spots(rows: list[Row]) -> list[str]:
    """What could not be compared with the pack, for want of a readable cell."""
    lines = []
    if unread := [row for row in rows if row.state == "unknown"]:
        lines.append(
            f"The status of {len(unread)} of the worksheet's rows is missing or "
            "unknown, so late, removed and missing papers may go unnoticed."
        )
    if unread := [
        r for r in rows if r.state == "submitted" and not r.date("submitted")
    ]:
        lines.append(
            f"The date {unread[0].get('submitted')!r} cannot be read, so a paper newer "
            "than the zip may go unnoticed. Give the worksheet as Moodle wrote it."
        )
    return lines
