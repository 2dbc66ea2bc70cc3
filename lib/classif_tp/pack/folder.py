"""A pack: the private folder that holds one year's TP, submissions and marks."""

import hashlib
import hmac
import json
import os
import secrets
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from classif_tp.errors import Refusal
from classif_tp.pack.source import Source

FORMAT = 1
SAMPLE = Path(__file__).parents[1] / "sample.ipynb"


@dataclass(frozen=True)
class Pack:
    """The files of a pack, which docs/teaching.md describes."""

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
        settings = {"format": FORMAT, "secret": secrets.token_hex(32)}
        write_json(root / "pack.json", settings)
        return cls.open(root)

    @classmethod
    def open(cls, root: Path) -> Self:
        """An existing pack, if this release knows its format."""
        path = root / "pack.json"
        if not path.is_file():
            raise Refusal(f"{root} is not a pack: it has no pack.json. See `tp new`.")
        match read_json(path):
            case {"format": int(version)} if version > FORMAT:
                raise Refusal(
                    f"{root} has format {version}, and this tp reads up to format "
                    f"{FORMAT}. Install a later release."
                )
            case {"format": 1, "secret": str(secret)} if secret:
                return cls(root.resolve(), secret)
        raise Refusal(f"{path} is damaged: it must give a format and a secret.")

    @cached_property
    def source(self) -> Source:
        """The teacher's notebook."""
        return Source.read(self.root / "source.ipynb")

    def seed(self, question: str) -> int:
        """The seed of a question's hidden inputs, which does not reveal the secret."""
        digest = hmac.digest(self.secret.encode(), question.encode(), "sha256")
        return int.from_bytes(digest[:8])


def digest(value: Any) -> str:
    """A short fingerprint of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


def read_json(path: Path) -> Any:
    """The content of one of the pack's files."""
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise Refusal(f"{path} is damaged: {error}.") from None


def write_json(path: Path, value: Any) -> None:
    """Write a file whole or not at all, even if the process is killed."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.part")
    draft.write_text(json.dumps(value, indent=1))
    draft.replace(path)
