"""The command that confines a kernel with bubblewrap."""

import importlib.util
import re
import shutil
import subprocess
import sys
from pathlib import Path

from classif_tp.errors import Refusal

DISK = 200 * 10**6
# Only the folders that hold programs: a prefix can also hold a checkout or a home.
PROGRAMS = ["bin", "sbin", "lib", "lib64", "pyvenv.cfg"]
SYSTEM = ["/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts"]
APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
PROFILE = """\
AppArmor blocks bubblewrap, as it does by default from Ubuntu 24.04. To allow it, run:

sudo tee /etc/apparmor.d/tp-bwrap <<'END'
abi <abi/4.0>,
profile tp-bwrap {bwrap} flags=(unconfined) {{
  userns,
}}
END
sudo apparmor_parser -r /etc/apparmor.d/tp-bwrap"""


class Sandbox:
    """Python and its packages, read-only, with no other file and no network."""

    def __init__(self, private: list[Path]) -> None:
        """`private` names what must stay hidden even if it lies among the packages."""
        self._bwrap = shutil.which("bwrap") or ""
        prefixes = {"/", "/usr", sys.prefix, sys.base_prefix}
        prefixes.add(str(Path(sys.executable).resolve().parents[1]))
        if Path(sys.executable).is_symlink():
            prefixes.add(str(Path("/", Path(sys.executable).readlink()).parent.parent))
        sites = [Path(p) for p in sys.path if Path(p).name.endswith("-packages")]
        shown = [Path(prefix, name) for prefix in prefixes for name in PROGRAMS]
        shown = [path for path in shown + sites if path.exists()]

        self._mounts = ["--size", str(DISK), "--tmpfs", "/tmp"]
        for path in [*sorted(shown), *SYSTEM]:
            self._mounts += ["--ro-bind-try", str(path), str(path)]
        # The library alone, since a checkout holds the solutions beside it.
        self._mounts += ["--ro-bind", str(package_folder("classif")), "/book/classif"]
        ours = [Path(__file__).parents[1], *(site / "classif_tp" for site in sites)]
        for secret in {path.resolve() for path in private + ours if path.exists()}:
            self._mounts += _masks(secret, shown)
        self.python_path = ":".join(["/book", *map(str, sites)])
        self._try()

    def command(
        self, shared: Path | None = None, data: Path | None = None
    ) -> list[str]:
        """What goes before a program, which can write in `shared` and read `data`."""
        return [
            self._bwrap,
            *("--unshare-all", "--die-with-parent", "--new-session"),
            *("--cap-drop", "ALL"),
            *self._mounts,
            *("--proc", "/proc", "--dev", "/dev"),
            *("--size", str(DISK), "--tmpfs", "/dev/shm", "--remount-ro", "/dev"),
            *("--size", str(DISK), "--tmpfs", "/student", "--chdir", "/student"),
            *(("--bind", str(shared), str(shared)) if shared else ()),
            *(("--ro-bind", str(data), f"/student/{data.name}") if data else ()),
            *("--remount-ro", "/", "--"),
        ]

    def _try(self) -> None:
        if not self._bwrap:
            raise Refusal(
                "There is no sandbox: bubblewrap is not installed. On Debian or "
                "Ubuntu, run `sudo apt install bubblewrap`. On Windows, do that in "
                "WSL 2; on macOS, in a Linux virtual machine."
            )
        command = [*self.command(), sys.executable, "-c", ""]
        trial = subprocess.run(command, capture_output=True, text=True)
        if trial.returncode:
            said = trial.stderr.strip()
            raise Refusal(f"There is no sandbox: {said}\n{self._mend(said)}")

    def _mend(self, said: str) -> str:
        if "--size" in said:
            return (
                "tp needs bubblewrap 0.7 or later, as in Debian 12 and Ubuntu 24.04. "
                "Upgrade it, or put a newer `bwrap` first on your PATH."
            )
        confined = APPARMOR.exists() and APPARMOR.read_text().strip() == "1"
        if confined or re.search("uid map: Permission denied|RTM_NEWADDR", said):
            return PROFILE.format(bwrap=Path(self._bwrap).resolve())
        return (
            "bubblewrap needs unprivileged user namespaces. Ask the administrator to "
            "allow them or, if this is a container, grade outside it."
        )


def package_folder(name: str) -> Path:
    """Where a package is installed, found without the cost of importing it."""
    spec = importlib.util.find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).resolve().parent


def _masks(secret: Path, shown: list[Path]) -> list[str]:
    """Cover a file or a folder, under every name by which the sandbox shows it."""
    names = {
        str(path / secret.relative_to(path.resolve()))
        for path in shown
        if secret.is_relative_to(path.resolve())
    }
    cover = ["--tmpfs"] if secret.is_dir() else ["--ro-bind", "/dev/null"]
    return [word for name in sorted(names) for word in (*cover, name)]
