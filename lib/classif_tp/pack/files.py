"""Small files that are written whole or not at all."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from classif_tp.errors import Refusal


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
    """Write one of the pack's files."""
    write_whole(path, json.dumps(value, indent=1).encode())


def write_whole(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, even if the process is killed."""
    draft = path.with_suffix(f".{os.getpid()}.part")
    try:
        write_to_disk(draft, content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_to_disk(path: Path, content: bytes) -> None:
    """Return only once the disk has the file, so that a full one is noticed here."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
