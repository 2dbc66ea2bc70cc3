"""The files of PACK/data/, which the notebook reads as data/NAME."""

import hashlib
import os
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from classif_tp.errors import Refusal

NAME = "data"
MAX_BYTES = 50 * 10**6
MAX_FILES = 1000
# What a system or an editor leaves in a folder.
LITTER = (".", "~$", "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Data:
    """The content of each file, by the name under which a notebook opens it."""

    files: dict[str, bytes] = field(default_factory=dict, repr=False)

    @classmethod
    def read(cls, root: Path) -> Self:
        """The data of the pack at `root`, or a refusal if they are past a limit."""
        folder, room = root / NAME, MAX_BYTES
        files: dict[str, bytes] = {}
        if os.path.lexists(folder) and not folder.is_dir():
            raise Refusal(f"{folder} must be a folder, which holds the TP's files.")
        for path in _walk(folder) if folder.is_dir() else ():
            room -= path.stat().st_size
            if room < 0 or len(files) == MAX_FILES:
                raise Refusal(
                    f"{folder} is past the limit of {MAX_BYTES // 10**6} MB and "
                    f"{MAX_FILES:,} files, at {path.name}. Compress or cut the data."
                )
            # macOS may store "é" as two characters, where a keyboard types one.
            name = unicodedata.normalize("NFC", path.relative_to(root).as_posix())
            files[name] = path.read_bytes()
        return cls(files)

    @cached_property
    def sha256(self) -> dict[str, str]:
        """The fingerprint of each file."""
        return {n: hashlib.sha256(one).hexdigest() for n, one in self.files.items()}

    def copy_to(self, folder: Path) -> None:
        """Write a read-only copy, as `folder`/data."""
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
            (folder / name).chmod(0o444)


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(LITTER):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(path)
        else:
            raise Refusal(f"{path} is neither a file nor a real folder. Copy it there.")
