"""The student's folder in the site, and its zip: notebooks, wheel and versions."""

import json
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import ReferenceRole
from sphinx.util.osutil import relative_uri

from book import notebook_edition, wheel
from book.notebook_names import FOLDER

ARCHIVE = "classif-notebooks"
PYTHONS = ">=3.11,<3.14"


def environment(root: Path) -> str:
    """What `uv run` installs: the book's own versions, and never from source."""
    lines = (root / "constraints.txt").read_text("utf-8").splitlines()
    project = {
        "name": ARCHIVE,
        "version": "1",
        "requires-python": PYTHONS,
        "dependencies": ["classif", "ipykernel", "jupyterlab", "pip"],
    }
    pins = [line for line in lines if line and not line.startswith("#")]
    # Another setuptools gives the wheel other bytes, which a lock would refuse.
    uv = {"no-build": True, "upgrade-package": ["classif"]}
    return (
        wheel.table("project", project)
        + wheel.table("tool.uv.sources.classif", {"path": wheel.name(root)})
        + wheel.table("tool.uv", uv | {"constraint-dependencies": pins})
    )


def write_library(root: Path, folder: Path, cache: Path) -> None:
    """The wheel, and the file at a lasting address that tells notebooks of it."""
    made, project = wheel.build(root, cache), wheel.project(root)
    shutil.copyfile(made, folder / made.name)
    latest = {
        "version": project["version"],
        "wheel": made.name,
        "needs": project["dependencies"],
    }
    (folder / "library.json").write_text(json.dumps(latest, indent=2), "utf-8")


def write_folder(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    root, folder = Path(app.srcdir), Path(app.outdir, FOLDER)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, notebook in notebook_edition.notebooks(app).items():
        nbformat.write(notebook, folder / name)
    write_library(root, folder, Path(app.doctreedir, "wheel"))
    (folder / "pyproject.toml").write_text(environment(root), "utf-8")
    shutil.make_archive(str(folder.parent / ARCHIVE), "zip", folder)


class CourseFile(ReferenceRole):
    """{course-file}`words <zip>` links to the zip, and `<wheel>` to the wheel."""

    def run(self) -> tuple[list[nodes.Node], list[Any]]:
        root = Path(self.env.srcdir)
        for source in root / "pyproject.toml", *wheel.sources(root).values():
            self.env.note_dependency(str(source))
        path = {
            "zip": f"{ARCHIVE}.zip",
            "wheel": f"{FOLDER}/{quote(wheel.name(root))}",
        }[self.target]
        uri = relative_uri(self.env.docname, path)
        return [nodes.reference("", self.title, refuri=uri, course_file=path)], []


def link_from_print(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Outside the site, a relative address would lead nowhere."""
    if app.builder.format == "html":
        return
    for link in list(tree.findall(nodes.reference)):
        if "course_file" in link and app.config.course.site:
            link["refuri"] = f"{app.config.course.site}/{link['course_file']}"
        elif "course_file" in link:
            link.parent.replace(link, link.children)


def setup(app: Sphinx) -> None:
    app.setup_extension("book.notebook_edition")
    app.add_role("course-file", CourseFile())
    app.connect("doctree-resolved", link_from_print)
    app.connect("build-finished", write_folder)
