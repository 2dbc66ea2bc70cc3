"""Real data sets that ship inside the package; the .md beside each is its credit."""

from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import Bunch


def _load(name: str, return_X_y: bool) -> Any:
    folder = files("classif.datasets")
    with (folder / f"{name}.npz").open("rb") as file, np.load(file) as stored:
        bunch = Bunch(
            data=stored["data"].astype(float),
            target=stored["target"].astype(int),
            feature_names=stored["feature_names"].tolist(),
            target_names=stored["target_names"],
            DESCR=(folder / f"{name}.md").read_text(encoding="utf-8"),
        )
    return (bunch.data, bunch.target) if return_X_y else bunch


def load_spam(*, return_X_y: bool = False) -> Any:
    """Spambase: 4,601 e-mails, 57 inputs, and the label 1 for spam.

    Returns a `Bunch` with `data`, `target`, `feature_names`, `target_names` and
    `DESCR`, or `(data, target)` with `return_X_y`. The rows list spam first.
    """
    return _load("spam", return_X_y)


def load_mnist(*, return_X_y: bool = False) -> Any:
    """5,000 MNIST digits, 500 of each, as rows of 28 × 28 grey levels from 0 to 255.

    Returns a `Bunch` with `data`, `target`, `feature_names`, `target_names` and
    `DESCR`, or `(data, target)` with `return_X_y`. The rows are sorted by digit.
    """
    return _load("mnist", return_X_y)


def load_credit(*, return_X_y: bool = False) -> Any:
    """4,454 consumer loans, as a data frame with text columns and missing values.

    The label is the column `Status`, "good" or "bad". With `return_X_y`, returns the
    13 other columns, and a series that is 1 for a bad loan. The table is the file
    `credit.csv` of this package, and `credit.md` describes its columns.
    """
    with (files("classif.datasets") / "credit.csv").open("rb") as file:
        table = pd.read_csv(file)
    if return_X_y:
        return table.drop(columns="Status"), (table["Status"] == "bad").astype(int)
    return table
