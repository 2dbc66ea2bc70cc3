"""Write what the students are given: the notebook, in one zip with its data if any."""

import io
import zipfile
from pathlib import Path

import nbformat

from classif_tp.errors import Refusal
from classif_tp.pack import data
from classif_tp.pack.files import write_whole
from classif_tp.pack.folder import Pack


def release(pack: Pack, out: Path, solution: bool) -> list[Path]:
    """Write the notebook or the zip that `out` names; gives the files written."""
    if out.suffix not in (".ipynb", ".zip") or _same(out, pack.root / "source.ipynb"):
        raise Refusal(
            "--out must name an .ipynb file other than the pack's source, or a .zip."
        )
    if out.resolve().is_relative_to((pack.root / data.NAME).resolve()):
        raise Refusal("--out must lie outside data/, all of which goes to students.")
    notebook = pack.source.model_answer() if solution else pack.source.release
    content = f"{nbformat.writes(notebook)}\n".encode()
    files = {out: content} if out.suffix == ".ipynb" else {}
    if pack.data.files or not files:
        path, name = out.with_suffix(".zip"), f"{out.stem}.ipynb"
        if path.exists() and not _holds(path, name):
            raise Refusal(f"{path} exists, and is not a release. Choose another --out.")
        files[path] = _zipped({name: content} | pack.data.files)
    for path, content in files.items():
        write_whole(path, content)
    return list(files)


def _same(path: Path, other: Path) -> bool:
    """Also where the system ignores the case of a name."""
    return path.exists() and path.samefile(other)


def _holds(path: Path, name: str) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return name in archive.namelist()


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
