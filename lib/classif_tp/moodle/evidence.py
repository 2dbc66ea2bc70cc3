"""Moodle's worksheet is evidence: each row is compared with what the pack recorded."""

import html
import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from sqlite3 import Connection

from classif_tp.moodle.roster import Seat
from classif_tp.moodle.worksheet import Row
from classif_tp.pack import exchanges
from classif_tp.pack.exchanges import Upload
from classif_tp.pack.submissions import Submission

# A worksheet gives no seconds, and a file is uploaded just before it is handed in.
SLACK = timedelta(minutes=1)
ZONE = timedelta(minutes=30)
AGAIN = "Download the zip again, and grade it."


@dataclass(frozen=True)
class Finding:
    """A reason to look at a student. If it `holds`, nothing is sent for them."""

    text: str
    holds: bool = False


def clock_shift(db: Connection, seats: list[Seat]) -> timedelta:
    """How far the worksheet's time zone is ahead of the zip's, if two papers agree."""
    shifts = {}
    for seat in seats:
        if seat.row and seat.submission and (date := seat.row.date("submitted")):
            arrivals = exchanges.arrivals(db, seat.submission.key)
            if dated := max((a.dated for a in arrivals if not a.by_hand), default=""):
                gap = date - datetime.fromisoformat(dated)
                shift = round(gap / ZONE) * ZONE
                if abs(gap - shift) <= 3 * SLACK and abs(shift) <= timedelta(hours=14):
                    shifts[seat.submission.key] = shift
    counts = Counter(sorted(shifts.values(), key=abs)).most_common(1)
    return counts[0][0] if counts and counts[0][1] > 1 else timedelta()


def without_paper(row: Row) -> list[Finding]:
    """What Moodle says of a student for whom the pack never had a paper."""
    if row.state in ("submitted", "draft"):
        return [Finding(f"Moodle has a paper that the pack lacks. {AGAIN}", True)]
    if row.state == "reopened":
        return [Finding("Reopened in Moodle, and nothing was handed in since.")]
    return []


def about_paper(
    db: Connection, row: Row, one: Submission, shift: timedelta
) -> list[Finding]:
    """Whether the pack's paper is the one that Moodle has. The row is recorded."""
    submitted, graded = (
        date.isoformat() if (date := row.date(column)) else ""
        for column in ("submitted", "graded")
    )
    outdated = "" < max(submitted, graded) < exchanges.latest(db, row.participant)
    arrivals = exchanges.arrivals(db, one.key)
    findings = []
    if row.state == "reopened":
        findings.append(
            Finding("Reopened in Moodle: the mark is an old attempt's.", True)
        )
    elif row.state == "none" and not any(arrival.by_hand for arrival in arrivals):
        text = "Moodle has no paper: it was removed, or the worksheet is too old."
        findings.append(Finding(text, True))
    elif outdated:
        text = "An earlier export had a newer worksheet. Download it afresh."
        return [Finding(text, True)]
    elif submitted and _handed_in_since(db, one, submitted, shift):
        text = f"Moodle's paper is newer than the zip's. {AGAIN}"
        findings.append(Finding(text, True))
    if row.state == "draft":
        findings.append(Finding("A draft, which was never submitted."))
    if row.late:
        findings.append(Finding(f"Late by {row.late}."))
    exchanges.sight(db, one.key, row.participant, submitted, graded, row.late)
    return findings


def _handed_in_since(
    db: Connection, one: Submission, submitted: str, shift: timedelta
) -> bool:
    """A zip has all that came before its newest file, or before it was downloaded."""
    arrivals = exchanges.arrivals(db, one.key)
    arrivals = [arrival for arrival in arrivals if arrival.dated] or arrivals
    known = exchanges.first_sighted(db, one.key, submitted)
    return bool(arrivals) and not any(
        datetime.fromisoformat(submitted)
        <= datetime.fromisoformat(arrival.made) + shift + SLACK
        or (known is not None and arrival.fetched >= known + 1)
        for arrival in arrivals
    )


def typed_in_moodle(db: Connection, row: Row, one: Submission) -> set[str]:
    """Which of the row's "grade" and "comment" are not as an export wrote them."""
    if not (row.get("grade") or row.get("feedback")):
        return set()
    uploads = exchanges.uploads(db, row.participant)
    if not uploads and _adds_up(row):  # Exported before the pack kept a record.
        said = row.grade or 0, html.escape(row.get("feedback"))
        exchanges.upload(db, row.participant, one.key, *said)
        uploads = exchanges.uploads(db, row.participant)
    ours = next((upload for upload in uploads if shows(row, upload)), None)
    if ours:
        exchanges.confirm(db, ours)
        return set()
    known = not row.get("feedback") or any(row.has_comment(u.comment) for u in uploads)
    return {"grade"} if known else {"grade", "comment"}


def shows(row: Row, upload: Upload) -> bool:
    """Whether the row holds that grade, and no other comment."""
    same = not row.get("feedback") or row.has_comment(upload.comment)
    return same and row.has_grade(upload.grade)


def _adds_up(row: Row) -> bool:
    """Whether the comment is our line of marks, and the grade is their sum."""
    figure = r"(\d+(?:[.,]\d+)?)"
    parts = re.split(r", |\s;\s", row.get("feedback"))
    marks = [re.fullmatch(rf"[\w-]+\s?: {figure}/{figure}", part) for part in parts]
    points, most = (
        sum(float(mark[at].replace(",", ".")) for mark in marks if mark)
        for at in (1, 2)
    )
    return all(marks) and most > 0 and row.has_grade(row.scaled(points / most))
