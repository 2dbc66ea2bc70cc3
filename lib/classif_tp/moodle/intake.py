"""Find each student's notebook in what Moodle, or the teacher, hands over."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path, PurePosixPath

from classif_tp.errors import Refusal
from classif_tp.moodle.archive import DAMAGE, Entry, folder_entries, zip_entries
from classif_tp.pack.cells import Cell, read_cells
from classif_tp.pack.source import Source
from classif_tp.pack.submission import Submission
from classif_tp.running.rebuild import attempts

MOODLE = re.compile(r"(.*?)_([0-9]{1,18})_assignsubmission_[a-z]+_?(.*)", re.DOTALL)
# Browsers add a second suffix to a notebook that they download.
NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)
MAX_NOTEBOOKS = 20


def collect(path: Path, source: Source) -> tuple[list[Submission], list[str]]:
    """A submission for each student in a zip or a folder, and the files left out."""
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

        names: dict[str, str] = {}
        files, ignored = defaultdict(list), []
        for entry in entries:
            if owner := _owner(entry):
                participant, names[owner[0]], file = owner
                files[participant].append(file)
            else:
                ignored.append("/".join(entry.parts))
        if not files:
            raise Refusal(f"{path} holds no submission.")
        return [_choose(p, names[p], files[p], source) for p in files], ignored


def _without_wrapper(entries: list[Entry]) -> list[Entry]:
    """Zipping a folder puts its name before every path."""
    tops = {entry.parts[0] if len(entry.parts) > 1 else "" for entry in entries}
    if len(tops) != 1 or "" in tops or MOODLE.match(tops.pop()):
        return entries
    return [replace(entry, parts=entry.parts[1:]) for entry in entries]


def _owner(entry: Entry) -> tuple[str, str, Entry] | None:
    """The participant, their name, and the file under the name that they gave it."""
    for depth, part in enumerate(entry.parts):
        if found := MOODLE.match(part):
            parts = tuple(filter(None, (found[3], *entry.parts[depth + 1 :])))
            return str(int(found[2])), found[1], replace(entry, parts=parts or (part,))
    top, *below = entry.parts
    if below:
        return top, top, replace(entry, parts=tuple(below))
    if top.lower().endswith(".csv"):
        return None
    name = PurePosixPath(NOTEBOOK.sub(".ipynb", top)).stem
    return name, name, entry


def _choose(
    participant: str, name: str, files: list[Entry], source: Source
) -> Submission:
    """The notebook with the most answers, and any reason to doubt that choice."""
    found: dict[tuple[Cell, ...], str] = {}
    faults = []
    for file, cells in _notebooks(files):
        if isinstance(cells, Refusal):
            faults.append(f"{file} {cells}.")
        elif len(found) == MAX_NOTEBOOKS:
            faults.append(f"Only the first {MAX_NOTEBOOKS} notebooks were read.")
            break
        else:
            found.setdefault(tuple(cells), file)
    if not found:
        sent = ", ".join(file.parts[-1] for file in files[:5])
        faults = faults or [f"No notebook was handed in, only {sent}."]
        return Submission(participant, name, None, faults)

    counts = {cells: attempts(source, list(cells)) for cells in found}
    best = max(counts, key=counts.__getitem__)
    if rivals := [found[c] for c, count in counts.items() if count and c != best]:
        faults.append(f"There are also answers in {', '.join(rivals)}.")
    if faults:
        faults.append(f"{found[best]} was graded.")
    return Submission(participant, name, list(best), faults)


def _notebooks(
    files: list[Entry], nested: bool = False
) -> Iterator[tuple[str, list[Cell] | Refusal]]:
    """Each notebook's cells or the reason that it has none, looking one zip deep."""
    for file in files:
        name = "/".join(file.parts)
        try:
            if NOTEBOOK.search(name):
                yield name, read_cells(file.read())
            elif name.lower().endswith(".zip"):
                if nested:
                    raise Refusal("is a zip inside a zip")
                with zipfile.ZipFile(io.BytesIO(file.read())) as archive:
                    yield from _notebooks(zip_entries(archive), nested=True)
        except Refusal as refusal:
            yield name, refusal
        except DAMAGE:
            yield name, Refusal("is a damaged zip")
