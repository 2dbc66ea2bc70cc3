"""The results of runs, kept so that `tp grade` can resume. They can be deleted."""

import re
from dataclasses import asdict, replace
from pathlib import Path

from classif_tp.errors import Refusal
from classif_tp.pack.files import digest, read_json, write_json
from classif_tp.pack.folder import Pack
from classif_tp.running.autograde import Plan, Result

# Raised when a run made by an earlier release can't be trusted whole.
RUNNER = 2


def save(
    pack: Pack, key: str, plan: Plan, timeout: float, results: list[Result]
) -> None:
    """Keep a run, with a fingerprint of what was run."""
    run = {"steps": _digest(plan), "timeout": timeout, "runner": RUNNER}
    write_json(_path(pack, key), run | {"results": list(map(asdict, results))})


def load(
    pack: Pack, key: str, plan: Plan, timeout: float | None = None
) -> list[Result] | None:
    """The results of this very plan; given a timeout, only if they need no new run."""
    try:
        run = read_json(_path(pack, key))
        current = run.get("runner") == RUNNER
        wanted = timeout is None or (current and timeout == run["timeout"])
        if wanted and run["steps"] == _digest(plan):
            results = [Result(**result) for result in run["results"]]
            return results if current else list(map(_without_tests, results))
    except (FileNotFoundError, Refusal, KeyError, TypeError, AttributeError):
        pass  # A run that is lost or damaged is simply run again.
    return None


def _without_tests(result: Result) -> Result:
    """The first runner let a cell such as `%history` print the hidden tests."""
    traces = re.search(r"\b_tp\b|<hidden test>", str(result.outputs))
    return replace(result, outputs=[]) if traces else result


def _path(pack: Pack, key: str) -> Path:
    return pack.root / "runs" / f"{key}.json"


def _digest(plan: Plan) -> str:
    steps: list[object] = [asdict(step) for step in plan.steps]
    # Said only where they apply, so that earlier runs of other packs stay valid.
    if plan.data.files or plan.language != "en":
        steps += [plan.data.sha256, plan.language]
    return digest(steps)
