"""Write what the students are given: the notebook, its data and the library."""

import io
import zipfile
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from classif_tp.errors import Refusal
from classif_tp.pack import data, first_cell
from classif_tp.pack.files import write_whole
from classif_tp.pack.folder import Pack
from classif_tp.running.identity import stamp
from classif_tp.running.sandbox import package_folder


def release(pack: Pack, out: Path, solution: bool) -> None:
    """Write the notebook or the zip that `out` names, and what goes with it."""
    if out.suffix not in (".ipynb", ".zip") or _same(out, pack.root / "source.ipynb"):
        raise Refusal(
            "--out must name an .ipynb file other than the pack's source, or a .zip."
        )
    if out.resolve().is_relative_to((pack.root / data.NAME).resolve()):
        raise Refusal("--out must lie outside data/, all of which goes to students.")
    notebook = _for_students(pack, solution)
    content, name = f"{nbformat.writes(notebook)}\n".encode(), f"{out.stem}.ipynb"
    files = {out: content} if out.suffix == ".ipynb" else {}
    zips = {}
    if pack.data.files or not files:
        zips[out.with_suffix(".zip")] = {name: content} | pack.data.files
    if not solution:
        zips[for_colab(out)] = _library() | pack.data.files
    for path, members in zips.items():
        if path.exists() and not _holds(path, next(iter(members))):
            raise Refusal(f"{path} exists, and is not a release. Choose another --out.")
        files[path] = _zipped(members)
    for path, content in files.items():
        write_whole(path, content)


def for_colab(out: Path) -> Path:
    """The zip of the library and the data, which the notebook's first cell asks for."""
    return out.with_name(out.stem + first_cell.SUFFIX)


def _for_students(pack: Pack, solution: bool) -> NotebookNode:
    """With the pack's stamp, and a first cell that finds the library."""
    source = pack.source
    notebook = source.model_answer() if solution else deepcopy(source.release)
    for cell in notebook.cells:
        cell.metadata["tp_stamp"] = stamp(pack)
    kinds = [cell.cell_type for cell in notebook.cells]
    if "code" in kinds:
        cell = new_code_cell(first_cell.code(source.language), id="tp-first-cell")
        cell.metadata.update(deletable=False, editable=False)
        notebook.cells.insert(kinds.index("code"), cell)
    return notebook


def _library() -> dict[str, bytes]:
    """The very `classif` that will grade the papers, without the sheets' checks."""
    folder = package_folder("classif")
    return {
        path.relative_to(folder.parent).as_posix(): path.read_bytes()
        for path in [folder / "__init__.py", *sorted(folder.rglob("*"))]
        if path.is_file()
        if not {"__pycache__", "practice"} & set(path.relative_to(folder).parts)
    }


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
