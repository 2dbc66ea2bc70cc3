import shutil
from copy import deepcopy

import pytest

pytest.importorskip("nbgrader", reason="the extra `tp` is not installed")
pytest.register_assert_rewrite("tp.making")

from tp.making import NO_SANDBOX, answered, entry, grade, tiny_pack  # noqa: E402

from classif_tp.running import autograde, sandbox  # noqa: E402

RUNS = {}
SCRIPT = "<script>window.ran = true</script><img src=x onerror='window.ran = true'>"


@pytest.fixture
def pack(tmp_path):
    return tiny_pack(tmp_path)


@pytest.fixture
def quick(monkeypatch):
    """For tests that are not about running: the same code runs once, for real."""
    real = autograde.run

    def run(plan, sandbox, timeout):
        code = str([(step.block, step.hidden) for step in plan.steps])
        code += f"{plan.data.sha256} {plan.language}"
        if code not in RUNS:
            RUNS[code] = real(plan, sandbox, timeout)
        return deepcopy(RUNS[code])

    monkeypatch.setattr(autograde, "run", run)
    if not NO_SANDBOX:
        monkeypatch.setattr(sandbox.Sandbox, "_try", lambda self: None)


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    pack = tiny_pack(tmp_path_factory.mktemp("small"))
    markup = answered(
        square=f'from IPython.display import *\ndisplay(HTML("{SCRIPT}"))\n'
        f'display(Javascript("window.ran = true"))\nprint("{SCRIPT}")',
        essay=f"{SCRIPT} $\\text{{{SCRIPT}}}$ [me](javascript:window.ran=true) $x^2$",
    )
    files = {
        entry("Zoé D'Été", 1): answered(),
        entry("=1+1 <i>", 2): markup,
        entry("김민준", 3, "tp.pdf"): b"%PDF",
    }
    assert grade(pack, files)[0] == 0
    return pack


@pytest.fixture
def graded(graded_once, tmp_path):
    """Participant 1 is right, 2 fails `square` and writes HTML, and 3 sent a PDF."""
    return shutil.copytree(graded_once, tmp_path / "pack")


@pytest.fixture(scope="session")
def reviewed(graded_once, tmp_path_factory):
    from tp.reviewing import Server

    server = Server(shutil.copytree(graded_once, tmp_path_factory.mktemp("s") / "pack"))
    yield server
    server.stop()


@pytest.fixture
def server(reviewed, graded_once):
    """`tp review` on the class of `graded`, whose essay has a rubric of three items."""
    reviewed.reset(graded_once)
    return reviewed


@pytest.fixture
def tab(browser, server):
    from tp.reviewing import Tabs

    tabs = Tabs(browser, server)
    yield tabs
    tabs.close()
