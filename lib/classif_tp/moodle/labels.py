"""How Moodle names a submission's files, and how those names compare."""

import html
import re
import unicodedata
from dataclasses import dataclass, field

MOODLE = re.compile(
    r"(.*?)(?:_([0-9]{1,18}))?_assignsubmission_[a-z]+_?(.*)", re.DOTALL
)
BLIND = "Participant"
DEFAULT_GROUP = ("Default group", "Groupe par défaut")


@dataclass(frozen=True)
class Label:
    """Whose files these are said to be. It does not tell a student from a team."""

    number: str
    name: str
    from_moodle: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        both = f"{self.name} ({self.number})"
        return both if self.name and self.number else self.name or self.number


def from_moodle(text: str) -> tuple[Label, str] | None:
    """The label in a name that Moodle made, and the rest of that name."""
    if found := MOODLE.match(text):
        return Label(str(int(found[2])) if found[2] else "", found[1], True), found[3]
    return None


def by_hand(text: str) -> Label:
    """The label of a file or a folder that the teacher named."""
    if re.fullmatch("[0-9]{1,18}", text):
        return Label(str(int(text)), "")
    return Label("", text)


def spellings(group: str) -> set[str]:
    """What a group's name may become in a file's: it is escaped, then cleaned."""
    if group in DEFAULT_GROUP:
        return set(DEFAULT_GROUP)
    escaped = html.escape(group).replace("&#x27;", "&#039;")
    return {cleaned(name) for name in (group, html.escape(group, False), escaped)}


def cleaned(name: str) -> str:
    """Without the characters that Moodle drops from a file's name."""
    return " ".join(re.sub(r"""[&<>"`|':\\/]""", "", name).replace("_", " ").split())


def loosely(name: str) -> str:
    """Letters and digits alone, in one case and with no accent."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name)).casefold()


def same_person(first: str, second: str) -> bool:
    """Whether two spellings of a name have the same words, in any order."""
    words = [sorted(filter(None, map(loosely, n.split()))) for n in (first, second)]
    return words[0] == words[1] or loosely(first) == loosely(second)
