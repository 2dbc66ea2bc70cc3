"""A new pack whose TP is drawn from the bank, or taken from an earlier pack."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

import nbformat

from classif_tp.errors import Refusal
from classif_tp.pack.folder import Pack
from classif_tp.pack.source import Source
from classif_tp.setting import bank
from classif_tp.setting.draw import choose, read_chapters
from classif_tp.setting.draw_notebook import assemble


def drawn(
    root: Path, language: str | None, chapters: str | None, private: Path | None
) -> list[str]:
    """Make a pack with a TP drawn by its secret; gives lines that say what it holds."""
    language = (language or bank.LANGUAGES[0]).lower()
    if language not in bank.LANGUAGES:
        raise Refusal(f"--language must be {' or '.join(bank.LANGUAGES)}.")
    taught = None if chapters is None else read_chapters(chapters)
    entries = bank.load(private)
    with _new_pack(root) as pack:
        rng = Random(pack.seed("the draw"))
        chosen = choose(entries, taught, rng)
        versions = [(entry, rng.randrange(len(entry.variants))) for entry in chosen]
        salt = f"{pack.seed('the data') % 10**6:06}"
        nbformat.write(assemble(versions, language, salt), pack.root / "source.ipynb")
    lines = [
        f"{entry.kind:9}{entry.points:4g} points {entry.minutes:3g} min  "
        f"{entry.path.stem}, variant {variant + 1}{' (private)' * entry.private}"
        for entry, variant in versions
    ]
    if left := [e.path.name for e in entries if e.private and e not in chosen]:
        lines.append(
            "Left out, for their chapters, their points or their minutes: "
            f"{', '.join(left)}."
        )
    return lines


def copied(root: Path, old: Path) -> None:
    """Make a pack with an earlier one's TP and data. That one is only read."""
    if not all((old / name).is_file() for name in ("pack.json", "source.ipynb")):
        raise Refusal(f"{old} is not a pack: it lacks pack.json or source.ipynb.")
    if root.resolve().is_relative_to(old.resolve()):
        raise Refusal(f"Name a new folder outside {old}.")
    Source.read(old / "source.ipynb")
    with _new_pack(root) as pack:
        shutil.copyfile(old / "source.ipynb", pack.root / "source.ipynb")
        if (old / "data").is_dir():
            shutil.copytree(old / "data", pack.root / "data", dirs_exist_ok=True)


@contextmanager
def _new_pack(root: Path) -> Iterator[Pack]:
    """A failure leaves no pack, since its TP would be the public sample."""
    existed = root.exists()
    pack = Pack.create(root)
    try:
        yield pack
    except BaseException:
        for path in pack.root.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        if not existed:
            pack.root.rmdir()
        raise
