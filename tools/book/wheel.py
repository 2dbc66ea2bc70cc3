"""The wheel that students get: `classif` alone, without the TP and its questions."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

KEPT = ("name", "version", "description", "requires-python", "dependencies")
BUILD = "import sys, setuptools.build_meta as b; b.build_wheel(sys.argv[1])"


def table(heading: str, values: dict[str, Any]) -> str:
    """A table of TOML, which writes words, truths and their lists as JSON does."""
    lines = (f"{key} = {json.dumps(value, indent=2)}" for key, value in values.items())
    return "\n".join([f"[{heading}]", *lines, "", ""])


def pyproject(root: Path) -> dict[str, Any]:
    return tomllib.loads((root / "pyproject.toml").read_text("utf-8"))


def sources(root: Path) -> dict[str, Path]:
    """The wheel's files, by their path in it."""
    data = pyproject(root)["tool"]["setuptools"]["package-data"]["classif"]
    found = {
        path.relative_to(root / "lib").as_posix(): path
        for pattern in ("**/*.py", *data)
        for path in (root / "lib/classif").glob(pattern)
        if ".ipynb_checkpoints" not in path.parts
    }
    for key in root.glob("exercises/keys/*.py"):
        found[f"classif/practice/keys/{key.name}"] = key
    return dict(sorted(found.items()))


def project(root: Path) -> dict[str, Any]:
    """Its version ends with a digest, so that no installer takes it for an old one."""
    whole = pyproject(root)["project"]
    kept = {key: whole[key] for key in KEPT}
    digest = hashlib.sha256(json.dumps(kept).encode())
    for inside, path in sources(root).items():
        digest.update(inside.encode() + hashlib.sha256(path.read_bytes()).digest())
    # The letter keeps a digest of digits from being read as a number.
    return kept | {"version": f"{kept['version']}+h{digest.hexdigest()[:10]}"}


def name(root: Path) -> str:
    return "{name}-{version}-py3-none-any.whl".format(**project(root))


def build(root: Path, folder: Path) -> Path:
    """The wheel, alone in a folder that caches it. Same sources, same bytes."""
    made = folder / name(root)
    if made.exists():
        return made
    with tempfile.TemporaryDirectory() as work:
        for inside, path in sources(root).items():
            Path(work, "src", inside).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, Path(work, "src", inside))
        Path(work, "pyproject.toml").write_text(
            table("project", project(root))
            + table("tool.setuptools.package-data", {"classif": ["**/*"]})
        )
        subprocess.run(
            [sys.executable, "-c", BUILD, "dist"],
            cwd=work,
            env={**os.environ, "SOURCE_DATE_EPOCH": "315532800"},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        shutil.rmtree(folder, ignore_errors=True)
        shutil.move(Path(work, "dist"), folder)
    return made
