"""A new pack whose TP is drawn from the bank, or taken from an earlier pack."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

import nbformat

from classif_tp.errors import Refusal
from classif_tp.pack.folder import Pack
from classif_tp.pack.source import Source
from classif_tp.setting import bank, draw_table
from classif_tp.setting.draw import MINUTES, choose, read_chapters
from classif_tp.setting.draw_avoid import Earlier
from classif_tp.setting.draw_notebook import assemble


@dataclass(frozen=True)
class Request:
    """The options of `tp new --draw`."""

    language: str | None = None
    chapters: str | None = None
    minutes: int | None = None
    bank: Path | None = None
    avoid: tuple[Path, ...] = ()
    table: Path | None = None
    label: str | None = None


def drawn(root: Path, request: Request) -> list[str]:
    """Make a pack with a TP drawn by its secret; gives lines that say what it holds."""
    earlier = [Earlier.read(old) for old in request.avoid]
    language, chapters, minutes = _settings(request, earlier)
    taught = None if chapters is None else read_chapters(chapters)
    if (request.table is None) != (request.label is None):
        raise Refusal("Give --table with --label, which names its column of classes.")
    table = request.table and draw_table.read(request.table, request.label or "")
    entries = bank.load(request.bank)
    avoided = {e.path for e in entries if any(old.asked(e) for old in earlier)}
    with _new_pack(root) as pack:
        rng = Random(pack.seed("the draw"))
        chosen = choose(entries, taught, rng, minutes, avoided, table is not None)
        versions = [(entry, _variant(entry, earlier, rng)) for entry in chosen]
        notebook = assemble(versions, language, f"{pack.seed('the data') % 10**6:06}")
        notebook.metadata.tp.update(chapters=chapters, minutes=minutes)
        nbformat.write(notebook, pack.root / "source.ipynb")
        if table:
            table.save(pack.root)
    lines = [
        f"{entry.kind:9}{entry.minutes:3g} min  "
        f"{entry.path.stem}, variant {variant + 1}{' (private)' * entry.private}"
        for entry, variant in versions
    ]
    lines.append(
        f"About {sum(entry.minutes for entry in chosen):g} minutes of the {minutes} "
        f"allowed, drawn from {f'chapters {chapters}' if chapters else 'all chapters'}."
    )
    if again := [entry.path.stem for entry in chosen if entry.path in avoided]:
        lines.append(f"Asked again, since the bank ran short: {', '.join(again)}.")
    if left := [e.path.name for e in entries if e.private and e not in chosen]:
        lines.append(f"Your questions that were not drawn: {', '.join(left)}.")
    return lines + (table.notes if table else [])


def _settings(request: Request, earlier: list[Earlier]) -> tuple[str, str | None, int]:
    """The language, chapters and minutes. A resit inherits those that are not given."""
    old = earlier[0].settings if earlier else {}
    language = (request.language or old.get("language", bank.LANGUAGES[0])).lower()
    if language not in bank.LANGUAGES:
        raise Refusal(f"--language must be {' or '.join(bank.LANGUAGES)}.")
    if earlier and request.chapters is None and "chapters" not in old:
        raise Refusal(
            f"{request.avoid[0]} does not record what was taught: give --chapters."
        )
    chapters = old.get("chapters") if request.chapters is None else request.chapters
    return language, chapters, request.minutes or old.get("minutes", MINUTES)


def _variant(entry: bank.Entry, earlier: list[Earlier], rng: Random) -> int:
    """Any variant; for a question that returns, the furthest from those asked."""
    variants = rng.sample(range(len(entry.variants)), len(entry.variants))
    asked = [old for old in earlier if old.asked(entry)]
    return max(
        variants, key=lambda v: min((o.distance(entry, v) for o in asked), default=0)
    )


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
