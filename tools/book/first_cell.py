"""The code of each notebook's first cell, which is copied there as text.

It runs before the library is there, in any Python that has a Jupyter kernel. A wheel is
imported where it lies: nothing is installed over another, so `uv run` undoes nothing,
and notebooks of different weeks can share a folder.
"""


def find_library(version: str, site: str, needs: list[str], say: dict) -> None:
    import importlib.metadata
    import importlib.util
    import json
    import subprocess
    import sys
    from contextlib import suppress
    from http.client import HTTPException
    from pathlib import Path
    from urllib.parse import quote
    from urllib.request import urlopen

    from packaging.requirements import Requirement

    if importlib.util.find_spec("classif_tp"):  # The book's own sources.
        return

    def installed(name: str) -> str:
        return next(
            (d.version for d in importlib.metadata.distributions(name=name)), ""
        )

    def wheels(version: str) -> list[Path]:
        name = f"classif-{version}*.whl"
        found = [*Path().glob(name), *Path(".classif").glob(name)]
        return sorted(found, key=lambda path: path.stat().st_mtime)

    def at_hand(version: str) -> bool:
        return version == installed("classif") or bool(wheels(version))

    # With no site, no network or a login page, the notebook's own version will do.
    with suppress(OSError, ValueError, HTTPException):
        latest = json.load(urlopen(f"{site}/library.json", timeout=3))
        if not at_hand(latest["version"]):
            content = urlopen(f"{site}/{quote(latest['wheel'])}", timeout=30).read()
            Path(".classif").mkdir(exist_ok=True)
            Path(".classif/part").write_bytes(content)
            Path(".classif/part").replace(Path(".classif", latest["wheel"]))
        version, needs = latest["version"], latest["needs"]

    if "google.colab" in sys.modules and not (wheels("") or installed("classif")):
        print(say["upload"])
        importlib.import_module("google.colab.files").upload()
    if not at_hand(version):
        if not (wheels("") or installed("classif")):
            raise ModuleNotFoundError(say["missing"])
        print(say["other"])
    if version != installed("classif") and (found := wheels(version) or wheels("")):
        wheel = str(found[-1].resolve())
        if "classif" not in sys.modules:
            sys.path.insert(0, wheel)
        elif wheel not in sys.path:
            print(say["restart"])

    # What is there is held at its version: a service's packages are not ours to move.
    present = {need: installed(need.name) for need in map(Requirement, needs)}
    if not all(have and have in need.specifier for need, have in present.items()):
        held = [f"{need.name}=={have}" for need, have in present.items() if have]
        pip = [sys.executable, "-m", "pip", "install", "--quiet", *needs, *held]
        print(subprocess.run(pip, capture_output=True, text=True).stderr, end="")
        importlib.invalidate_caches()
