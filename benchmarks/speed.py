"""Fit plus predict, side by side with scikit-learn."""

from functools import partial
from statistics import geometric_mean
from typing import NamedTuple

import matplotlib.pyplot as plt
from sklearn.base import is_classifier

from benchmarks import page, samples
from benchmarks.measure import fit_and_predict, race
from benchmarks.page import figure, verdict
from benchmarks.pairs import NINE, Pair, pairs
from benchmarks.samples import Sample
from classif.metrics import error_rate
from classif.plots.style import PAGE_WIDTH, use_theme

TWO_CLASSES = {
    "Perceptron",
    "Logistic lasso",
    "Linear SVM by ERM",
    "Thresholded logistic",
}
MANY_CLASSES = {"One-vs-rest logistic", "One-vs-one logistic"}
#: On 784 pixels, these have too many parameters for one library or both.
ON_COMPONENTS = {"QDA", "Logistic regression", "Gaussian mixture", *MANY_CLASSES}


class Result(NamedTuple):
    """Ours, then scikit-learn's. An estimator without labels has no errors."""

    seconds: list[float]
    errors: list[float]

    @property
    def ratio(self) -> float:
        return self.seconds[0] / self.seconds[1]

    @property
    def points_worse(self) -> float:
        return 100 * (self.errors[0] - self.errors[1]) if self.errors else 0


def compare(pair: Pair, sample: Sample, budget: float) -> Result:
    """Time both estimators, and score their predictions."""
    runs = race([partial(fit_and_predict, each, sample) for each in pair], budget)
    scored = runs if is_classifier(pair.ours) else []
    errors = [error_rate(sample.y_test, run.result) for run in scored]
    return Result([run.seconds for run in runs], errors)


def contests() -> list[tuple[Sample, dict[str, Pair]]]:
    """Each sample, with the pairs that run on it."""
    spam, plane = samples.spambase(), samples.running_example()
    pixels, components = samples.mnist(), samples.mnist_components()
    names = set(pairs(spam))
    return [
        (sample, {k: v for k, v in pairs(sample, n_trees).items() if k in chosen})
        for sample, n_trees, chosen in [
            (spam, 100, names - MANY_CLASSES),
            (plane, 100, names - MANY_CLASSES),
            (pixels, 20, names - TWO_CLASSES - ON_COMPONENTS),
            (components, 20, ON_COMPONENTS),
            (samples.breast_cancer(scaled=True), 100, {"Linear SVM"}),
            (samples.breast_cancer(scaled=False), 100, {"Linear SVM"}),
        ]
    ]


def main() -> None:
    results, tables = {}, []
    for sample, chosen in contests():
        headline = NINE if sample.name == "Spambase" else ()
        results[sample.name] = found = {
            name: compare(pair, sample, budget=5 if name in headline else 0.5)
            for name, pair in chosen.items()
        }
        tables += [f"### {sample}", _table(found, headline)]
    page.rewrite("speed", *tables, page.machine())
    page.rewrite(
        "targets",
        targets([results["Spambase"][name] for name in NINE]),
        slow_solvers(results),
    )
    page.rewrite("losses", losses(results))
    _plot(results)


def targets(nine: list[Result]) -> str:
    """The headline figures, against their targets."""
    ratios = [result.ratio for result in nine]
    worse = max(result.points_worse for result in nine)
    checks = [
        (
            "Geometric mean of our time over scikit-learn's",
            geometric_mean(ratios),
            0.9,
        ),
        ("Largest ratio", max(ratios), 2),
        ("Largest excess of our test error, in points", worse, 1),
    ]
    rows = [
        [name, f"{value:.2f}", f"at most {limit}: {verdict(value <= limit)}"]
        for name, value, limit in checks
    ]
    return page.table(["Nine methods on Spambase", "Measured", "Target"], rows)


def slow_solvers(results: dict[str, dict[str, Result]]) -> str:
    """The methods that take many small steps, each at its worst over the samples."""
    rows = []
    for name, limit in {"Linear SVM": 2, "Logistic lasso": 3, "Perceptron": 3}.items():
        ratio, sample = max((r[name].ratio, k) for k, r in results.items() if name in r)
        target = f"at most {limit}: {verdict(ratio <= limit)}"
        rows.append([name, sample, f"{ratio:.2f}", target])
    return page.table(["Method", "Worst sample", "Ratio", "Target"], rows)


def losses(results: dict[str, dict[str, Result]]) -> str:
    """A list, by sample, of where we are clearly slower or less accurate."""
    lines = []
    for sample, found in results.items():
        ranked = sorted(found.items(), key=lambda item: -item[1].ratio)
        slower = [f"{k} ({figure(r.ratio)}×)" for k, r in ranked if r.ratio > 1.25]
        worse = [f"{k} ({r.points_worse:.1f})" for k, r in ranked if r.points_worse > 1]
        if not slower + worse:
            continue
        lines.append(
            f"- **{sample}.** Over 1.25 times slower: {', '.join(slower) or 'none'}. "
            f"Test error over a point worse: {', '.join(worse) or 'none'}."
        )
    return "\n".join(lines)


def _table(found: dict[str, Result], headline: tuple[str, ...]) -> str:
    rows = [
        [
            f"**{name}**" if name in headline else name,
            *(figure(1000 * seconds) for seconds in result.seconds),
            figure(result.ratio),
            *([f"{100 * error:.1f}" for error in result.errors] or ["–", "–"]),
        ]
        for name, result in found.items()
    ]
    headers = ["Ours, ms", "Theirs, ms", "Ratio", "Our error, %", "Theirs, %"]
    return page.table(["Method", *headers], rows)


def _plot(results: dict[str, dict[str, Result]]) -> None:
    use_theme()
    _, ax = plt.subplots(figsize=(PAGE_WIDTH, 5.4))
    for (sample, found), marker in zip(results.items(), "o^sDvP", strict=True):
        ratios = [result.ratio for result in found.values()]
        ax.plot(ratios, list(found), marker, label=sample)
    ax.axvline(1, color="black", linewidth=1)
    ax.set_xscale("log", base=2)
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set_xlabel("our time over scikit-learn's (left of the line, we are faster)")
    ax.invert_yaxis()
    ax.grid(color="0.92")
    ax.figure.legend(loc="outside upper center", ncols=3)
    plt.savefig(page.PAGES[0].with_suffix(".png"), dpi=100)
    plt.close()
