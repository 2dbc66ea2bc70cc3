"""What a program written against a release may rely on.

`public-names.txt` has a line for each public name, with its parameters. A signature
may gain parameters at its end, with defaults. To pin a new name or parameter, run
this file as a script, which prints the lines.
"""

import importlib
import inspect
import pkgutil
import subprocess
import sys
from pathlib import Path

from classif import notebook

PINNED = Path(__file__).with_name("public-names.txt")
WHOLE = [
    "",
    ".datasets",
    ".erm",
    ".experiments",
    ".laws",
    ".losses",
    ".metrics",
    ".notebook",
    ".plots",
]
#: What the reference or a sheet takes from modules that are otherwise private.
SINGLE = {
    "classif.arrays": ["with_intercept"],
    "classif.foundations.knn": ["vote"],
    "classif.kernels": ["Kernel"],
    "classif.probabilities.em": ["Components", "e_step", "m_step"],
}
#: Methods that one part of the library calls on another.
INTERNAL = {"origin", "expansion"}
#: What the chapters of the first edition display. Students keep copies of them.
DISPLAYED = """
beyond.pairs:any_pairs beyond.pairs:exponential_pairs beyond.ranking:pairwise_objective
beyond.reductions:OneVsRest.fit beyond.reductions:tournament
beyond.thresholded:Thresholded.predict erm.estimator:ERM.fit
erm.objective:Objective.value erm.solver:newton erm.trees:boost
foundations.histogram:cell_frequencies foundations.knn:vote foundations.knn:winners_by_k
foundations.least_squares:least_squares foundations.neighbours:nearest
kernels:Kernel.from_products laws.law:Law.bayes_risk laws.law:Law.risk
margins.kernel_pca:centre margins.kernel_pca:principal_axes
margins.network_layers:backward margins.network_layers:forward
margins.perceptron:perceptron margins.smo:best_partner margins.smo:smo metrics:auc
metrics:roc_curve newton:newton probabilities.discriminant:linear_scores
probabilities.discriminant:pooled_moments probabilities.em:climb probabilities.em:e_step
probabilities.em:m_step probabilities.generative:GenerativeClassifier._scores
probabilities.logistic_objective:Binomial
probabilities.naive_bayes:BernoulliNaiveBayes._log_densities
probabilities.naive_bayes:BernoulliNaiveBayes.fit trees.adaboost:adaboost_rounds
trees.bagging:out_of_bag_error trees.cart:prune trees.gradient_boosting:newton_tree
trees.splits:gini trees.splits:split_costs
"""
OLD_IMPORTS = """
from classif.beyond.multiclass_svm_losses import LOSSES
from classif.beyond import AUCClassifier, MulticlassSVM, OneVsOne, OneVsRest
from classif.margins import KernelLogisticRegression, KernelPCA, NeuralNetwork
from classif.margins import network_layers as net
import classif
assert classif.beyond.Thresholded is classif.Thresholded
assert "lee" in LOSSES and net.forward is classif.networks.layers.forward
"""


def parameters(function):
    """The signature without annotations, such as "X, k=5, *, weights=None"."""
    signature = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    return str(inspect.Signature(bare))[1:-1]


def public_names():
    modules = {f"classif{m}": None for m in WHOLE} | SINGLE
    for module, names in modules.items():
        for name in names or importlib.import_module(module).__all__:
            value = pkgutil.resolve_name(f"{module}:{name}")
            if callable(value):
                yield f"{module}:{name}"
            for method, code in (
                inspect.getmembers(value) if inspect.isclass(value) else ()
            ):
                ours = callable(code) and "classif" in str(
                    getattr(code, "__module__", "")
                )
                if ours and method[0] != "_" and method not in INTERNAL:
                    yield f"{module}:{name}.{method}"


def pinned():
    return dict(
        line[:-1].split("(", 1) for line in PINNED.read_text("utf-8").splitlines()
    )


def test_every_pinned_name_takes_the_same_arguments():
    for name, old in pinned().items():
        new = parameters(pkgutil.resolve_name(name))
        assert f"{new}, ".startswith(f"{old}, " if old else ""), name
        first_added = new[len(old) :].strip(", *").split(",")[0]
        assert not first_added or "=" in first_added, name


def test_every_public_name_is_pinned():
    assert set(public_names()) <= set(pinned())


def test_the_first_editions_chapters_find_the_code_that_they_display():
    for name in DISPLAYED.split():
        assert "def " in notebook.source(name), name


def test_the_first_editions_imports_work_in_a_new_process():
    subprocess.run([sys.executable, "-c", OLD_IMPORTS], check=True)


if __name__ == "__main__":
    for name in public_names():
        print(f"{name}({parameters(pkgutil.resolve_name(name))})")
