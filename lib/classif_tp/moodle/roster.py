"""Who gets each submission's mark: a student by number, or a team by name.

Moodle labels a team's files with its group's number, which may well be some student's
participant number. A match that is in doubt gives no mark.
"""

from collections import defaultdict
from dataclasses import dataclass

from classif_tp.errors import Refusal
from classif_tp.moodle.labels import (
    BLIND,
    DEFAULT_GROUP,
    cleaned,
    loosely,
    same_person,
    spellings,
)
from classif_tp.moodle.worksheet import Row
from classif_tp.pack.submissions import Submission


@dataclass(frozen=True)
class Seat:
    """A row of the worksheet with its submission, or either of them alone.

    With a `doubt`, nobody gets a mark from this seat.
    """

    row: Row | None
    submission: Submission | None
    doubt: str = ""


class Roster:
    """The worksheet's students in its order, then the submissions left over."""

    def __init__(self, submissions: list[Submission], rows: list[Row]) -> None:
        self._rows = {row.participant: row for row in rows}
        self._groups: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            if group := row.get("group"):
                self._groups[group].append(row)
        self._claims: dict[str, list[Submission]] = defaultdict(list)
        self._doubts: dict[str, str] = {}  # By the submission's key.
        self._suspects: dict[str, str] = {}  # By participant.
        self.teams: dict[str, str] = {}  # The group of each team's submission.
        self._strangers: list[str] = []  # Same number, another name.

        named = {one.key: self._groups_named(one) for one in submissions}
        self.by_team = any(named.values()) or any(one.team for one in submissions)
        # With groups in the worksheet, a name that fits nothing may be a team's.
        self._by_number = not self.by_team and (
            not self._groups
            or any(_is_named(self._rows.get(one.number), one) for one in submissions)
        )
        lost = []
        for one in submissions if rows else []:
            if groups := named[one.key]:
                self._claim_team(one, groups)
            elif not self._claim_student(one):
                lost.append(one)
        for one in lost:
            self._lose(one)

        if 2 * len(self._strangers) > sum(
            one.number in self._rows and one.name not in ("", BLIND)
            for one in submissions
        ):
            raise Refusal(
                "The worksheet gives other names to the pack's numbers, so it is not "
                f"this assignment's: {'; '.join(self._strangers[:3])}. For teams, it "
                'needs its column "Group".'
            )
        self.seats = [self._seat(row) for row in rows]
        seated = {seat.submission.key for seat in self.seats if seat.submission}
        if rows and not seated and not self._doubts:
            raise Refusal(
                "No participant of the worksheet has a submission in the pack. Moodle "
                "numbers participants anew in each assignment: is it the right "
                "worksheet?"
            )
        self.seats += [
            Seat(None, one, self._doubts.get(one.key, ""))
            for one in submissions
            if one.key not in seated
        ]

    @staticmethod
    def fits(one: Submission, row: Row) -> bool:
        """Whether a paper that has no seat, being withdrawn, would be this row's."""
        group = set(map(loosely, spellings(row.get("group")))) - {""}
        if group & {loosely(one.name), loosely(one.team)}:
            return True
        anonymous = one.name in ("", BLIND) or not row.get("name")
        return one.number == row.participant and (anonymous or _is_named(row, one))

    def _groups_named(self, one: Submission) -> list[str]:
        """The groups that its name fits: as Moodle spells them, or else loosely."""
        if one.team in self._groups:
            return [one.team]
        for fold in (cleaned, loosely):
            names = {fold(one.name), fold(one.team)} - {""}
            fit = [g for g in self._groups if names & set(map(fold, spellings(g)))]
            if fit:
                return fit
        if one.name in DEFAULT_GROUP and not one.number:
            rows = [row for row in self._rows.values() if "group" in row.columns]
            if ungrouped := [row for row in rows if not row.get("group")]:
                self._groups[one.name] = ungrouped
                return [one.name]
        return []

    def _claim_team(self, one: Submission, groups: list[str]) -> None:
        members = [row for group in groups for row in self._groups[group]]
        row = self._rows.get(one.number)
        if len(groups) > 1:
            self._doubt(one, members, f"fits the groups {' and '.join(groups)}")
        elif row and row not in members and not one.team and _is_named(row, one):
            self._doubt(one, [*members, row], "is the name of a group and of a student")
        else:
            self.teams[one.key] = groups[0]
            for member in members:
                self._claims[member.participant].append(one)

    def _claim_student(self, one: Submission) -> bool:
        """False if it may be the work of a team that the worksheet does not name."""
        if one.team or (one.name in DEFAULT_GROUP and not one.number):
            return False
        if not (row := self._rows.get(one.number)):
            return not self.by_team
        anonymous = one.name in ("", BLIND) or not row.get("name")
        if not _is_named(row, one):
            if self.by_team or not (self._by_number or anonymous):
                return False
            if not anonymous and not row.get("name").startswith(BLIND):
                self._strangers.append(f"{one} is {row.get('name')} there")
                self._doubts[one.key] = (
                    f"{one} is {row.get('name')} in the worksheet. If the name was "
                    "changed in Moodle, download the zip again and grade it."
                )
                self._suspects[row.participant] = f"May have handed in {one}."
                return True
        self._claims[row.participant].append(one)
        return True

    def _lose(self, one: Submission) -> None:
        waiting = [row for key, row in self._rows.items() if key not in self._claims]
        self._doubt(one, waiting, "fits no group and no student of the worksheet")

    def _doubt(self, one: Submission, rows: list[Row], reason: str) -> None:
        self._doubts[one.key] = (
            f"{one} {reason}. If it is a team's: tp papers PACK {one.key} --team NAME"
        )
        for row in rows:
            self._suspects[row.participant] = f"May have handed in {one}."

    def _seat(self, row: Row) -> Seat:
        claims = self._claims.get(row.participant, [])
        # Some downloads repeat a team's files under the number of each member.
        own = [one for one in claims if one.number == row.participant]
        if len(own) == 1 and all(self._is_copy(one, own[0]) for one in claims):
            claims = own
        if len(claims) == 1:
            return Seat(row, claims[0])
        if not claims:
            return Seat(row, None, self._suspects.get(row.participant, ""))
        doubt = f"{' and '.join(map(str, claims))} are for the same student."
        for one in claims:
            self._doubts[one.key] = (
                f"{doubt} To set this one aside: tp papers PACK {one.key} --withdraw"
            )
        return Seat(row, None, doubt)

    def _is_copy(self, one: Submission, other: Submission) -> bool:
        first, second = (
            (self.teams.get(each.key, each.key), each.current.cells, each.current.files)
            for each in (one, other)
        )
        return first == second


def _is_named(row: Row | None, one: Submission) -> bool:
    return bool(row and one.name and same_person(row.get("name"), one.name))
