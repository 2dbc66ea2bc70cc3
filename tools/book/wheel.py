"""The wheel that students get: `classif` alone, without the TP and its questions."""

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


def project(root: Path) -> dict[str, Any]:
    return {key: pyproject(root)["project"][key] for key in KEPT}


def name(root: Path) -> str:
    return "{name}-{version}-py3-none-any.whl".format(**project(root))


def build(root: Path, folder: Path) -> None:
    """Write the wheel in the folder; the same sources give the same bytes."""
    data = pyproject(root)["tool"]["setuptools"]["package-data"]["classif"]
    with tempfile.TemporaryDirectory() as work:
        shutil.copytree(root / "lib/classif", Path(work, "src/classif"))
        for key in root.glob("exercises/keys/*.py"):
            shutil.copy(key, Path(work, "src/classif/practice/keys"))
        Path(work, "pyproject.toml").write_text(
            table("project", project(root))
            + table("tool.setuptools.package-data", {"classif": data})
        )
        subprocess.run(
            [sys.executable, "-c", BUILD, folder.resolve()],
            cwd=work,
            env={**os.environ, "SOURCE_DATE_EPOCH": "315532800"},
            stdout=subprocess.DEVNULL,
            check=True,
        )
