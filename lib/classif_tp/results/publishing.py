"""Replace a set of files all together, or leave them all as they were."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from classif_tp.errors import Refusal

DRAFT = ".tp-draft"


@contextmanager
def publishing(out: Path, replaced: str) -> Iterator[Path]:
    """A folder to write in, whose files move to `out` if all goes well.

    Files of `out` that match the pattern `replaced`, and have no successor, go.
    """
    new, old = out / DRAFT / "new", out / DRAFT / "old"
    shutil.rmtree(out / DRAFT, ignore_errors=True)  # Left by a process that was killed.
    try:
        new.mkdir(parents=True)
        yield new
        names = {path.relative_to(new) for path in new.rglob("*") if path.is_file()}
        names |= {path.relative_to(out) for path in out.glob(replaced)}
        for name in names:
            for folder in (out, old):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if (out / name).exists():
                shutil.copy2(out / name, old / name)
        _swap(sorted(names), out, new, old)
    except OSError as error:
        raise Refusal(f"Nothing in {out} was changed: {error}") from None
    finally:
        shutil.rmtree(out / DRAFT, ignore_errors=True)


def _swap(names: list[Path], out: Path, new: Path, old: Path) -> None:
    """Renaming needs no room on the disk, and never leaves half a file."""

    def take(folder: Path, name: Path) -> None:
        if (folder / name).exists():
            (folder / name).replace(out / name)
        else:
            (out / name).unlink(missing_ok=True)

    done = []
    try:
        for name in names:
            take(new, name)
            done.append(name)
    except BaseException:
        for name in done:
            take(old, name)
        raise
