"""The step of `pip install .` that adds the sheets' keys to the library."""

from pathlib import Path

from setuptools.command.build_py import build_py

KEYS = sorted(Path("exercises/keys").glob("*.py"))


class BuildWithKeys(build_py):
    def find_package_modules(
        self, package: str, package_dir: str
    ) -> list[tuple[str, str, str]]:
        modules = super().find_package_modules(package, package_dir)
        if package == "classif.practice.keys":
            modules += [(package, key.stem, key.as_posix()) for key in KEYS]
        return modules
