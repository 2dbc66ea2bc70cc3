"""Old addresses, so that a copy of an earlier edition's notebook still runs."""

import sys
from importlib import import_module
from types import ModuleType

#: Each old module, and the one that now holds its code.
MODULES = {
    "beyond.multiclass_svm_losses": "multiclass.losses",
    "beyond.ranking": "imbalance.ranking",
    "beyond.reductions": "multiclass.reductions",
    "beyond.thresholded": "imbalance.thresholded",
    "foundations.neighbours": "foundations.knn",
    "margins.kernel_pca": "kernels.pca",
    "margins.network_layers": "networks.layers",
    "trees.splits": "trees.growing",
}
#: The estimators that each folder used to export.
ESTIMATORS = {
    "beyond": "AUCClassifier MulticlassSVM OneVsOne OneVsRest Thresholded",
    "margins": "KernelLogisticRegression KernelPCA NeuralNetwork",
}
#: What `notebook.source` shows in place of a function that is gone.
SHOWN = {
    "beyond.pairs:any_pairs": "imbalance.pairs:all_pairs",
    "beyond.pairs:exponential_pairs": "_fast.pairs:exponential_pairs",
    "erm.solver:newton": "erm.solver:proximal_newton",
    "kernels:Kernel.from_products": "kernels.kernel:gaussian",
}


def keep_old_addresses() -> None:
    """Make the old modules, and the estimators in their old folders, importable."""
    _place("beyond", ModuleType("classif.beyond"))
    for old, new in MODULES.items():
        _place(old, import_module(f"classif.{new}"))
    for folder, names in ESTIMATORS.items():
        for name in names.split():
            estimator = getattr(sys.modules["classif"], name)
            setattr(sys.modules[f"classif.{folder}"], name, estimator)


def _place(address: str, module: ModuleType) -> None:
    parent, _, name = f"classif.{address}".rpartition(".")
    sys.modules[f"{parent}.{name}"] = module
    setattr(sys.modules[parent], name, module)
