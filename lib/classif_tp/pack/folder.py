"""A pack: the private folder that holds one year's TP, submissions and marks."""

import hmac
import json
import secrets
import shutil
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Self

from classif_tp.errors import Refusal
from classif_tp.pack import database, migration
from classif_tp.pack.data import Data
from classif_tp.pack.files import read_json, write_json
from classif_tp.pack.source import Source
from classif_tp.pack.wording import Wording

FORMAT = 3
TIMEOUT = 30
SAMPLE = Path(__file__).parents[1] / "sample.ipynb"


@dataclass(frozen=True)
class Pack:
    """The files of a pack, which docs/tp-pack.md describes."""

    root: Path
    secret: str

    @classmethod
    def create(cls, root: Path) -> Self:
        """A new pack with the sample TP and a fresh secret."""
        if root.exists() and (root.is_file() or any(root.iterdir())):
            raise Refusal(f"{root} already exists. Name a new or an empty folder.")
        root.mkdir(parents=True, exist_ok=True)
        root.chmod(0o700)
        shutil.copyfile(SAMPLE, root / "source.ipynb")
        # A pack made inside a public repository must not be committed with it.
        (root / ".gitignore").write_text("*\n")
        database.create(root, database.FORMAT_2, database.FORMAT_3)
        settings = {"format": FORMAT, "secret": secrets.token_hex(32)}
        write_json(root / "pack.json", settings)
        return cls.open(root)

    @classmethod
    def open(cls, root: Path) -> Self:
        """An existing pack, upgraded first if its format is an earlier one."""
        settings = _settings(root)
        if settings["format"] < FORMAT:
            migration.upgrade(root)
        return cls(root.resolve(), settings["secret"])

    @cached_property
    def source(self) -> Source:
        """The teacher's notebook."""
        return Source.read(self.root / "source.ipynb")

    @cached_property
    def data(self) -> Data:
        """The files that go with it."""
        return Data.read(self.root)

    def transaction(self, write: bool = False) -> AbstractContextManager[Connection]:
        """Access to the submissions and the marks."""
        return database.transaction(self.root, write)

    def wording(self, question: str) -> Wording:
        """A question as it stands, to be recorded with a mark."""
        return self._wordings[question]

    @cached_property
    def _wordings(self) -> dict[str, Wording]:
        return {name: Wording.of(self.source, name) for name in self.source.questions}

    def setting(self, name: str, default: Any = None) -> Any:
        """What the pack was last told to remember under that name."""
        with self.transaction() as db:
            return setting(db, name, default)

    def remember(self, **settings: Any) -> None:
        """Keep settings for every later command."""
        with self.transaction(write=True) as db:
            db.executemany(
                "INSERT INTO settings (name, value) VALUES (?, ?)",
                [(name, json.dumps(value)) for name, value in settings.items()],
            )

    @property
    def timeout(self) -> int:
        """The seconds allowed to each cell."""
        return int(self.setting("timeout", TIMEOUT))

    def seed(self, question: str) -> int:
        """The seed of a question's hidden inputs, which does not reveal the secret."""
        digest = hmac.digest(self.secret.encode(), question.encode(), "sha256")
        return int.from_bytes(digest[:8])


def setting(db: Connection, name: str, default: Any) -> Any:
    """A setting, read within a transaction."""
    query = "SELECT value FROM settings WHERE name = ? ORDER BY id DESC"
    row = db.execute(query, [name]).fetchone()
    return json.loads(row[0]) if row else default


def _settings(root: Path) -> dict[str, Any]:
    path = root / "pack.json"
    if not path.is_file():
        raise Refusal(f"{root} is not a pack: it has no pack.json. See `tp new`.")
    match settings := read_json(path):
        case {"format": int(version)} if version > FORMAT:
            raise Refusal(
                f"{root} has format {version}, and this tp reads up to format "
                f"{FORMAT}. Install a later release."
            )
        case {"format": int(version), "secret": str(secret)} if version > 0 and secret:
            return dict(settings)
    raise Refusal(f"{path} is damaged: it must give a format and a secret.")
