"""What Moodle's two imports need, and what they skip without a word."""

import re
from collections import Counter

from classif_tp.moodle.roster import Roster
from classif_tp.moodle.worksheet import Row
from classif_tp.pack.submissions import Submission

FEEDBACK = "_assignsubmission_file_feedback.html"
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


def advice(zeros: list[Row], stale: list[Row]) -> list[str]:
    """What to tick, and whom to check afterwards."""
    lines = [
        "In Moodle, upload worksheet.csv first, then feedback.zip.",
        f'Tick "{BOX}", or Moodle skips everyone who already has a grade or feedback.',
    ]
    if zeros:
        lines.append(f"Moodle may skip a grade of 0. Check {_names(zeros)}.")
    if stale:
        lines.append(
            f"Moodle keeps its earlier grade where tp has none. Check {_names(stale)}."
        )
    return lines


def _names(rows: list[Row]) -> str:
    return ", ".join(f"{row.get('name')} ({row.participant})".strip() for row in rows)
