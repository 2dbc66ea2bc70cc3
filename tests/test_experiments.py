import time

import numpy as np
import pytest
from jupyter_client.manager import run_kernel
from numpy.testing import assert_allclose, assert_array_equal

from classif import HistogramRule, laws
from classif.experiments import excess_risks, repeat


def test_the_number_of_workers_changes_no_result():
    alone, shared = (repeat(lambda rng: rng.random(2), 6, 3, jobs) for jobs in (1, 2))
    assert_array_equal(alone, shared)
    assert alone.shape == (6, 2) and len(np.unique(alone)) == 12


def test_excess_risks_are_those_of_fresh_fits():
    law, sizes = laws.Finite([0.4, 0.45, 0.6, 0.7]), [30, 60]

    def method(n):
        return HistogramRule(n // 15, (0, 4))

    def trial(rng):
        risks = [law.risk(method(n).fit(*law.sample(n, rng))) for n in sizes]
        return np.array(risks) - (0.4 + 0.45 + 0.4 + 0.3) / 4

    assert_allclose(excess_risks(method, law, sizes, 8), repeat(trial, 8), atol=1e-12)


def test_the_progress_bar_shows_at_a_terminal_and_not_in_a_log(monkeypatch, capsys):
    def printed():
        repeat(lambda rng: time.sleep(0.6), 2)  # The bar waits for a second.
        return capsys.readouterr()

    assert printed() == ("", "")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    out, err = printed()
    assert out == "" and "2/2" in err


@pytest.mark.parametrize(("watched", "streams"), [(True, {"stdout"}), (False, set())])
def test_a_notebooks_progress_bar_is_no_warning_and_is_not_stored(watched, streams):
    code = "import time; from classif.experiments import repeat\n"
    code += "repeat(lambda rng: time.sleep(0.6), 2)"
    messages = []
    with run_kernel() as kernel:
        reply = kernel.execute_interactive(
            code, allow_stdin=watched, output_hook=messages.append, timeout=120
        )
    assert reply["content"]["status"] == "ok"
    written = [m["content"] for m in messages if m["msg_type"] == "stream"]
    assert {content["name"] for content in written} == streams
    assert any("2/2" in content["text"] for content in written) == watched
