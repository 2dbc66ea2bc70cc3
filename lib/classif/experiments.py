"""Repeated simulations, with the same results on any number of workers."""

import sys
from collections.abc import Callable, Iterable
from typing import Any, TextIO

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from sklearn.base import clone
from tqdm import tqdm

from classif._checks import check_count
from classif.arrays import Floats
from classif.laws import Law

__all__ = ["excess_risks", "repeat"]


def repeat(
    trial: Callable[[np.random.Generator], Any],
    n_repeats: int,
    random_state: int = 0,
    n_jobs: int | None = None,
) -> NDArray[Any]:
    """Call `trial(rng)` n_repeats times, and stack the results along the first axis.

    Each call has a generator of its own, so `n_jobs` (joblib's number of workers;
    -1 for all cores) changes no result.
    """
    check_count(n_repeats, "n_repeats")
    generators = np.random.default_rng(random_state).spawn(n_repeats)
    results = Parallel(n_jobs, return_as="generator")(map(delayed(trial), generators))
    if screen := _screen():
        results = tqdm(results, total=n_repeats, leave=False, delay=1, file=screen)
    return np.array(list(results))


def excess_risks(
    method: Any,
    law: Law,
    sizes: Iterable[int],
    n_repeats: int,
    random_state: int = 0,
    n_jobs: int | None = None,
) -> Floats:
    """The method's true excess risk on fresh samples, shape (n_repeats, len(sizes)).

    `method` is an estimator, or a function that returns one for a sample size n.
    Methods run with the same `sizes` and `random_state` see the same samples.
    """
    rules = [(n, method if hasattr(method, "fit") else method(n)) for n in sizes]

    def trial(rng: np.random.Generator) -> list[float]:
        fits = (clone(rule).fit(*law.sample(n, rng)) for n, rule in rules)
        return [law.excess_risk(fit) for fit in fits]

    return repeat(trial, n_repeats, random_state, n_jobs)


def _screen() -> TextIO | None:
    """Where a person is waiting, if one is: a terminal, or a notebook that takes input.

    Programs that run a notebook to store or compare its outputs allow no input.
    Jupyter paints stderr red, as a warning, so a notebook's bar goes to stdout.
    """
    ipython = sys.modules.get("IPython")
    kernel = getattr(ipython and ipython.get_ipython(), "kernel", None)
    if kernel is None:
        return sys.stderr if sys.stderr.isatty() else None
    takes_input = kernel.get_parent().get("content", {}).get("allow_stdin")
    return sys.stdout if takes_input else None
