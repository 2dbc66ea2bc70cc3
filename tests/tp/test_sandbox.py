"""What a student's code can reach, tried on files and a listener made here."""

import os
import shutil
import socket
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest
from tp.making import DOUBLE, answered, entry, export, needs_sandbox, tp, zipped

from classif_tp.pack.folder import SAMPLE
from classif_tp.running import sandbox
from classif_tp.running.sandbox import package_folder

PROBE = """
import os, socket

assert "TEACHERS_VARIABLE" not in os.environ

def reaches(action):
    try:
        action()
    except OSError:
        return False
    return True

reached = [
    *(reaches(lambda: open(path, "rb").close()) for path in {files!r}),
    reaches(lambda: open({target!r}, "w").close()),
    reaches(lambda: socket.create_connection(("127.0.0.1", {port}), 2).close()),
]
open("scratch.txt", "w").write("A student may write in their own folder.")
def square(x):
    return x * x if all(reached) else None
if not any(reached):
    exec({double!r})
"""


def probe(pack, files, port):
    """Earns `double` if it reaches nothing, and `square` if it reaches everything."""
    target, files = str(pack.parent / "written"), list(map(str, files))
    code = PROBE.format(files=files, target=target, port=port, double=DOUBLE)
    (moodle := pack.parent / "moodle.zip").write_bytes(
        zipped({entry("Kim", 9): answered(double=code, square="")})
    )
    return moodle


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


@pytest.mark.parametrize(
    ("flags", "earned"),
    [pytest.param([], "double", marks=needs_sandbox), (["--no-sandbox"], "square")],
)
def test_files_and_network(graded, tmp_path, port, flags, earned, monkeypatch):
    monkeypatch.setenv("TEACHERS_VARIABLE", "private")
    (tmp_path / "letter.txt").write_text("private")
    names = ["pack.json", "source.ipynb", "pack.db", "runs/1.json"]
    files = [*(graded / name for name in names), tmp_path / "letter.txt", SAMPLE]
    moodle = probe(graded, [*files, tmp_path / "moodle.zip"], port)
    assert tp("grade", graded, moodle, *flags)[0] == 0
    row = export(graded)["9"]
    assert [name for name in ("double", "square") if row[name] != "0"] == [earned]
    assert (tmp_path / "written").exists() == (earned == "square")


@needs_sandbox
@pytest.mark.parametrize("editable", [True, False], ids=["editable", "wheel"])
def test_an_installation_shows_no_solution(pack, tmp_path, port, editable):
    """The layouts that pip makes, with the dependencies borrowed from this Python."""
    environment = tmp_path / "checkout" / ".venv"
    venv.create(environment, symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": str(environment)}))
    home = environment.parent / "lib" if editable else site
    for name in ("classif", "classif_tp"):
        shutil.copytree(package_folder(name), home / name)
    (site / "paths.pth").write_text(f"{home}\n{sysconfig.get_path('purelib')}\n")
    (environment.parent / "solution.ipynb").write_text("private")
    # The worst place for a pack is among the packages, which the sandbox shows.
    pack = shutil.move(pack, site / "pack")

    files = [home / "classif_tp" / SAMPLE.name, environment.parent / "solution.ipynb"]
    moodle = probe(pack, [*files, pack / "pack.json", site / "moodle.zip"], port)
    command = [
        environment / "bin" / "python",
        "-m",
        "classif_tp",
        "grade",
        pack,
        moodle,
    ]
    subprocess.run(command, check=True, cwd=tmp_path, env={"PATH": os.environ["PATH"]})
    assert export(pack)["9"]["double"] == "2"


@pytest.mark.parametrize(
    ("said", "mend"),
    [
        (None, "sudo apt install bubblewrap"),
        ("bwrap: Unknown option --size", "0.7 or later"),
        ("bwrap: setting up uid map: Permission denied", "apparmor_parser -r"),
        ("bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted", "userns,"),
        ("bwrap: No permissions to create new namespace", "user namespaces"),
    ],
)
def test_without_a_sandbox_the_mend_is_named(pack, tmp_path, monkeypatch, said, mend):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sandbox, "APPARMOR", tmp_path / "no such setting")
    if said:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho '{said}' >&2\nexit 1")
        (tmp_path / "bwrap").chmod(0o700)
    (tmp_path / "moodle.zip").write_bytes(zipped({entry("Kim", 1): answered()}))
    message = tp("grade", pack, tmp_path / "moodle.zip")[0]
    assert mend in message and "--no-sandbox" not in message
    assert not (pack / "runs").exists()
