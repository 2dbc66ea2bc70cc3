"""What a student handed in, as the pack keeps it."""

from dataclasses import asdict, dataclass
from typing import Self

from classif_tp.errors import Refusal
from classif_tp.pack.cells import Cell
from classif_tp.pack.folder import Pack, digest, read_json, write_json


@dataclass(frozen=True)
class Submission:
    """`cells` is None if no notebook could be read; `doubts` are for the teacher."""

    participant: str
    name: str
    cells: list[Cell] | None
    doubts: list[str]

    @property
    def numbered(self) -> bool:
        """Whether the participant is a number, as Moodle's are."""
        return self.participant.isascii() and self.participant.isdigit()

    @property
    def key(self) -> str:
        """A name for the student's files and pages, with no special character."""
        return self.participant if self.numbered else f"x{digest(self.participant)}"

    def save(self, pack: Pack) -> None:
        """Add it to the pack, in place of any earlier one."""
        write_json(pack.root / "submissions" / f"{self.key}.json", asdict(self))

    @classmethod
    def load_all(cls, pack: Pack) -> list[Self]:
        """The pack's submissions, in order of participant number."""
        submissions = []
        for path in (pack.root / "submissions").glob("[!.]*.json"):
            fields = read_json(path)
            try:
                if fields["cells"] is not None:
                    fields["cells"] = [Cell(**cell) for cell in fields["cells"]]
                submissions.append(cls(**fields))
            except (KeyError, TypeError) as error:
                raise Refusal(f"{path} is damaged: {error}.") from None
        return sorted(submissions, key=lambda one: one.participant.zfill(18))
