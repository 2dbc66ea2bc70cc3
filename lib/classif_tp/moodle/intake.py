"""Find each submission, and its notebook, in what Moodle or the teacher hands over."""

import hashlib
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath

from classif_tp.errors import Refusal
from classif_tp.moodle.archive import DAMAGE, Entry, folder_entries, zip_entries
from classif_tp.moodle.labels import Label, by_hand, from_moodle
from classif_tp.pack.cells import Cell, read_cells
from classif_tp.pack.source import Source
from classif_tp.pack.submissions import File, Version
from classif_tp.running.rebuild import attempts

# Browsers add a second suffix to a notebook that they download.
NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)
MAX_NOTEBOOKS = 20
MAX_KEPT = 200 * 10**6


@contextmanager
def collect(path: Path) -> Iterator[tuple[dict[Label, list[Entry]], list[str]]]:
    """The files under each label of a zip or a folder, and the files left out."""
    with ExitStack() as stack:
        try:
            if path.is_dir():
                entries = folder_entries(path)
            else:
                entries = zip_entries(stack.enter_context(zipfile.ZipFile(path)))
                entries = _without_wrapper(entries)
        except Refusal as refusal:
            raise Refusal(f"{path} {refusal}.") from None
        except DAMAGE as error:
            raise Refusal(f"{path} is not a zip or a folder ({error}).") from None

        files, ignored = defaultdict(list), []
        for entry in entries:
            if owner := _owner(entry):
                files[owner[0]].append(owner[1])
            else:
                ignored.append("/".join(entry.parts))
        if not files:
            raise Refusal(f"{path} holds no submission.")
        yield files, ignored


def read(
    entries: list[Entry], source: Source, origin: str, given: Collection[str] = ()
) -> tuple[Version, dict[str, bytes]]:
    """One submission, with the notebook that has most answers; and its files' bytes.

    `given` holds the fingerprints of the TP's data, which students send back.
    """
    files: list[tuple[File, tuple[Cell, ...] | None]] = []
    found: dict[tuple[Cell, ...], str] = {}
    contents, faults, room = {}, [], MAX_KEPT
    for entry, fault in _unpacked(entries):
        name, sha256, cells = "/".join(entry.parts), "", None
        try:
            if entry.size > room:
                raise Refusal(f"is past the limit of {MAX_KEPT // 10**6} MB in all")
            content = entry.read()
            sha256, room = hashlib.sha256(content).hexdigest(), room - entry.size
            contents[sha256] = content
            if NOTEBOOK.search(name) and len(found) == MAX_NOTEBOOKS:
                faults.append(f"Only the first {MAX_NOTEBOOKS} notebooks were read.")
            elif NOTEBOOK.search(name):
                found.setdefault(cells := tuple(read_cells(content)), name)
        except Refusal as refusal:
            fault = fault or (str(refusal) if NOTEBOOK.search(name) else "")
        faults += [f"{name} {fault}."] if fault else []
        files.append((File(name, entry.size, sha256), cells))
    faults = list(dict.fromkeys(faults))
    if not found:
        sent = ", ".join(entry.parts[-1] for entry in entries[:5])
        faults = faults or [f"No notebook was handed in, only {sent}."]
        return Version(origin, None, faults, [file for file, _ in files]), contents

    counts = {cells: attempts(source, list(cells)) for cells in found}
    best = max(counts, key=counts.__getitem__)
    if rivals := [found[c] for c, count in counts.items() if count and c != best]:
        faults.append(f"There are also answers in {', '.join(rivals)}.")
    if faults:
        faults.append(f"{found[best]} was graded.")
    known = (best, tuple(source.cells))
    kept = [
        replace(file, extra=cells not in known and file.sha256 not in given)
        for file, cells in files
    ]
    return Version(origin, list(best), faults, kept), contents


def _without_wrapper(entries: list[Entry]) -> list[Entry]:
    """Zipping a folder puts its name before every path."""
    tops = {entry.parts[0] if len(entry.parts) > 1 else "" for entry in entries}
    if len(tops) != 1 or "" in tops or from_moodle(tops.pop()):
        return entries
    return [replace(entry, parts=entry.parts[1:]) for entry in entries]


def _owner(entry: Entry) -> tuple[Label, Entry] | None:
    """The file's label, and the file under the name that the student gave it."""
    for depth, part in enumerate(entry.parts):
        if found := from_moodle(part):
            parts = tuple(filter(None, (found[1], *entry.parts[depth + 1 :])))
            return found[0], replace(entry, parts=parts or (part,))
    top, *below = entry.parts
    if below:
        return by_hand(top), replace(entry, parts=tuple(below))
    if top.lower().endswith(".csv"):
        return None
    return by_hand(PurePosixPath(NOTEBOOK.sub(".ipynb", top)).stem), entry


def _unpacked(
    entries: list[Entry], nested: bool = False
) -> Iterator[tuple[Entry, str]]:
    """Each file, notebooks first and one zip deep; a zip left closed says why."""
    for entry in sorted(entries, key=lambda one: not NOTEBOOK.search(one.parts[-1])):
        if not entry.parts[-1].lower().endswith(".zip"):
            yield entry, ""
        elif nested:
            yield entry, "is a zip inside a zip"
        else:
            try:
                with zipfile.ZipFile(io.BytesIO(entry.read())) as archive:
                    yield from _unpacked(zip_entries(archive), nested=True)
            except Refusal as refusal:
                yield entry, str(refusal)
            except DAMAGE:
                yield entry, "is a damaged zip"
