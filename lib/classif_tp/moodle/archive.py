"""The files of a zip or a folder. They are read in memory and never extracted."""

import lzma
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path

from classif_tp.errors import Refusal
from classif_tp.pack.cells import valid_text

MAX_ENTRIES = 10_000
MAX_UNPACKED = 1000 * 10**6
MAX_FILE = 100 * 10**6
# RuntimeError is what zipfile raises for a password or an unknown compression.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    RuntimeError,
    EOFError,
    OSError,
    ValueError,
)


@dataclass(frozen=True)
class Entry:
    """A file, with its path inside the zip or the folder."""

    parts: tuple[str, ...]
    size: int
    load: Callable[[], bytes]
    date: datetime | None

    def read(self) -> bytes:
        """The content; a refusal's message reads on from the file's name."""
        if self.size > MAX_FILE:
            raise Refusal(f"is larger than the limit of {MAX_FILE // 10**6} MB")
        try:
            return self.load()
        except DAMAGE as error:
            raise Refusal(f"cannot be read ({error})") from None


def zip_entries(archive: zipfile.ZipFile) -> list[Entry]:
    """The files of an open zip."""

    def load(info: zipfile.ZipInfo) -> bytes:
        with archive.open(info) as file:
            return file.read(info.file_size)  # No further, if the size is a lie.

    files = [info for info in archive.infolist() if not info.is_dir()]
    return _checked(
        [
            Entry(_parts(i.filename), i.file_size, partial(load, i), _date(i))
            for i in files
        ]
    )


def folder_entries(folder: Path) -> list[Entry]:
    """The files under a folder."""
    files = islice(filter(Path.is_file, folder.rglob("*")), MAX_ENTRIES + 1)
    return _checked(
        [
            Entry(
                _parts(str(p.relative_to(folder))),
                p.stat().st_size,
                p.read_bytes,
                datetime.fromtimestamp(p.stat().st_mtime),
            )
            for p in files
        ]
    )


def _date(info: zipfile.ZipInfo) -> datetime | None:
    try:
        # 1980 is what a program writes when it has no date to give.
        return datetime(*info.date_time) if info.date_time[0] > 1980 else None
    except ValueError:
        return None


def _parts(path: str) -> tuple[str, ...]:
    # macOS writes an accent, and each letter of a Hangul syllable, separately.
    path = unicodedata.normalize("NFC", valid_text(path)).replace("\\", "/")
    return tuple(part for part in path.split("/") if part not in ("", ".", ".."))


def _checked(entries: list[Entry]) -> list[Entry]:
    if len(entries) > MAX_ENTRIES:
        raise Refusal(f"holds more than the limit of {MAX_ENTRIES:,} files")
    if sum(entry.size for entry in entries) > MAX_UNPACKED:
        raise Refusal(f"unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB")
    kept = [e for e in entries if e.parts and not any(map(_is_litter, e.parts))]
    return sorted(kept, key=lambda entry: entry.parts)


def _is_litter(name: str) -> bool:
    hidden = name.startswith(".") and "_assignsubmission_" not in name
    return hidden or name in ("__MACOSX", "Thumbs.db", "desktop.ini")
