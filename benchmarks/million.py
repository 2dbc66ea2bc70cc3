"""The peak memory of predicting a million points, for every classifier."""

import resource
from typing import Any

from sklearn.base import is_classifier

import classif
from benchmarks import page
from benchmarks.measure import (
    in_new_process,
    one_quiet_thread,
    resident_megabytes,
    timed,
)
from benchmarks.page import figure, verdict
from classif.erm.estimator import MODELS

WRAPPERS = ("OneVsOne", "OneVsRest", "Thresholded", "Calibrated", "Conformal")


def classifiers() -> dict[str, Any]:
    """Every public classifier at its defaults, and ERM with each class of functions."""
    found: dict[str, Any] = {}
    for name in classif.__all__:
        public = getattr(classif, name)
        if name == "ERM":
            found |= {f"ERM, {model}": public(model=model) for model in MODELS}
        elif name in WRAPPERS:
            found[name] = public(classif.LogisticRegression())
        elif isinstance(public, type) and is_classifier(public()):
            found[name] = public()
    return found


def predict(classifier: Any, n: int) -> tuple[float, float]:
    """The CPU seconds of predicting n points, and this process's peak megabytes."""
    data = classif.datasets.load_lecture()
    X, _ = data.law.sample(n, random_state=0)
    with one_quiet_thread():
        classifier.fit(data.X_train, data.y_train)
        seconds = timed(lambda: classifier.predict(X)).seconds
    return seconds, resident_megabytes(resource.getrusage(resource.RUSAGE_SELF))


def main() -> None:
    costs = {k: in_new_process(predict, v, 10**6) for k, v in classifiers().items()}
    rows = [[name, *map(figure, cost)] for name, cost in costs.items()]
    peak = max(megabytes for _, megabytes in costs.values())
    page.rewrite(
        "million",
        f"The largest peak is {peak:,.0f} MB (under 1 GB: {verdict(peak < 1000)}).",
        page.table(["Classifier", "CPU s", "Peak, MB"], rows),
        page.machine(),
    )
