"""A limit of time counts the kernel's own work, whatever else the computer does."""

import sys
import threading
import time
from contextlib import closing

import psutil
import pytest
from tp.making import NO_SANDBOX

from classif_tp.pack.data import Data
from classif_tp.running.sandbox import Sandbox
from classif_tp.running.session import STOPPED, OutOfTime, Session

WORK = """import time
def work(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""


@pytest.fixture
def session():
    with closing(Session(None if NO_SANDBOX else Sandbox([]), Data(), 1)) as session:
        assert session.run(WORK) is None
        yield session


def family(session):
    return session._kernel._clock._family


def test_time_spent_off_the_processor_is_not_counted(session):
    """The kernel is held for longer than any limit, as a busy computer would."""
    session._left = session._kernel.spent + 2
    for run in (session.run, lambda code: session.test(code, 0)):
        held = family(session)
        for process in held:
            process.suspend()
        threading.Timer(2.1, lambda held=held: [p.resume() for p in held]).start()
        start = time.monotonic()
        assert run("work(0.4)") is None
        assert time.monotonic() - start > 2
    assert session.run("1") is None


@pytest.mark.parametrize(
    ("code", "asleep"),
    [
        ("work(60)", False),
        ("import os\nos.system('while :; do :; done')", False),
        ("time.sleep(600)", True),
    ],
    ids=["works", "has a child work", "sleeps"],
)
def test_a_hidden_test_is_stopped_and_says_how(session, code, asleep):
    fault = session.test(code, 0)
    assert (fault.kind, fault.asleep) == (STOPPED, asleep)


def test_a_notebook_s_work_adds_up(session):
    session._left = session._kernel.spent + 0.5
    with pytest.raises(OutOfTime):
        for _ in range(4):
            assert session.run("work(0.3)") is None


@pytest.mark.skipif(sys.platform != "linux", reason="hidden tests have no process")
def test_a_process_that_the_system_kills_gives_no_verdict(session):
    with pytest.raises(OSError, match="want of memory"):
        session.test("import os\nos.kill(os.getpid(), 9)", 0)
    psutil.Process(family(session)[-1].pid).kill()
    with pytest.raises(OSError, match="want of memory"):
        session.run("1")


def test_a_parallel_loop_works_in_a_cell_and_then_in_a_hidden_test(session):
    code = "assert joblib.Parallel(2)(joblib.delayed(abs)(-n) for n in [1]) == [1]"
    assert session.run(f"import joblib\n{code}", patient=True) is None
    assert session.test(code, 0) is None
