"""The results of runs, kept so that `tp grade` can resume. They can be deleted."""

from dataclasses import asdict
from pathlib import Path

from classif_tp.errors import Refusal
from classif_tp.pack.files import digest, read_json, write_json
from classif_tp.pack.folder import Pack
from classif_tp.running.autograde import Plan, Result


def save(
    pack: Pack, key: str, plan: Plan, timeout: float, results: list[Result]
) -> None:
    """Keep a run, with a fingerprint of what was run."""
    run = {"steps": _digest(plan), "timeout": timeout}
    write_json(_path(pack, key), run | {"results": list(map(asdict, results))})


def load(
    pack: Pack, key: str, plan: Plan, timeout: float | None = None
) -> list[Result] | None:
    """The results of this very plan, and under this timeout if one is given."""
    try:
        run = read_json(_path(pack, key))
        if run["steps"] == _digest(plan) and timeout in (None, run["timeout"]):
            return [Result(**result) for result in run["results"]]
    except (FileNotFoundError, Refusal, KeyError, TypeError):
        pass  # A run that is lost or damaged is simply run again.
    return None


def _path(pack: Pack, key: str) -> Path:
    return pack.root / "runs" / f"{key}.json"


def _digest(plan: Plan) -> str:
    steps: list[object] = [asdict(step) for step in plan.steps]
    # Said only where they apply, so that earlier runs of other packs stay valid.
    if plan.data.files or plan.language != "en":
        steps += [plan.data.sha256, plan.language]
    return digest(steps)
