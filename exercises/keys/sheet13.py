"""Sheet 13: from a file to a decision."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from scipy.special import xlogy
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder

from classif.arrays import Floats, Ints
from classif.practice import Function, Property

rng = np.random.default_rng(13)
EXTRACT = """Extrait du 9 août;;;
Source : agence;;;
Département;Taux;Revenu;Défaut
02;8,5;inconnu;OUI
13;21,25;41000;Non
09;6;28000; oui
69;9,75;53000;non
;;;
""".encode("cp1252")
FRENCH = {"sep": ";", "decimal": ",", "encoding": "cp1252", "skiprows": 2}
APPLICANTS = pd.DataFrame(
    {
        "income": np.resize([1000, 3000, 2000, np.nan], 240),
        "home": np.resize(["owner", "rent", "parents"], 240),
    }
)
LEVELS = pd.Series(list("aaabbcdddd"))
LABELS = pd.Series([1, 0, 0, 1, 1, 0, 0, 0, 0, 1])


def fault_in_read_extract(read: Callable[[BytesIO], Any]) -> str | None:
    table = read(BytesIO(EXTRACT))
    if not isinstance(table, pd.DataFrame):
        return "Return the data frame."
    if list(table) != ["Département", "Taux", "Revenu", "Défaut"]:
        return "The columns' names are wrong. Check `sep`, `skiprows` and `encoding`."
    if len(table) != 4:
        return 'Drop the empty rows, and only those: `dropna(how="all")`.'
    if table["Département"].tolist() != ["02", "13", "09", "69"]:
        return "`Département` has lost its zeros. Read it as text, with `dtype`."
    if table["Taux"].tolist() != [8.5, 21.25, 6, 9.75]:
        return "`Taux` is not read as numbers. What is the decimal mark?"
    if table["Revenu"].fillna(-1).tolist() != [-1, 41000, 28000, 53000]:
        return "`Revenu` must be numbers, with a missing value for `inconnu`."
    if table["Défaut"].tolist() != [1, 0, 1, 0]:
        return "`Défaut` must be 1 or 0, whatever the capitals and the spaces."
    return None


def fault_in_preparation(preparation: Callable[..., Any]) -> str | None:
    transformer = preparation(["income"], ["home"])
    if not hasattr(transformer, "transform"):
        return "Return a transformer, such as a `ColumnTransformer`."
    transformer.fit(APPLICANTS)

    def rows(income: Any, home: Any) -> Floats:
        matrix = transformer.transform(pd.DataFrame({"income": income, "home": home}))
        return np.asarray(matrix.toarray() if issparse(matrix) else matrix, dtype=float)

    homes = rows(2000.0, ["owner", "rent", "parents"])
    if np.ptp(homes, axis=0).astype(bool).sum() < 2:
        return "Give the levels indicators: one column of codes would order them."
    try:
        rows(2000.0, ["houseboat"])
    except ValueError:
        return "A new level is refused. See the encoder's `handle_unknown`."
    low, middle, high, hole = rows([1000, 2000, 3000, np.nan], "rent")
    if np.isnan(hole).any():
        return "A missing number comes out missing. Impute it."
    if not (hole != middle)[low == high].any():
        return "Nothing shows that a number was missing. See `add_indicator`."
    if not 2 < np.abs(high - low).max() < 3:
        return "Standardise the numbers, after filling them."
    return None


def unscaled(encoder: Any, imputer: Any) -> Callable[..., Any]:
    return lambda numbers, words: make_column_transformer(
        (imputer, numbers), (encoder, words)
    )


def factor_test(counts: Ints) -> tuple[float, int]:
    by_level = xlogy(counts, counts / counts.sum(axis=1, keepdims=True))
    pooled = xlogy(counts, counts.sum(axis=0) / counts.sum())
    return 2 * (by_level - pooled).sum(), len(counts) - 1


def encode(level: Any, y: Any, new_level: Any, s: float) -> Floats:
    same = new_level.to_numpy()[:, None] == level.to_numpy()
    return (same @ y.to_numpy() + s * y.mean()) / (same.sum(axis=1) + s)


def nested_accuracy(right: Ints, fold: Ints) -> float:
    winners = ((fold[:, None] != fold) @ right.astype(int)).argmax(axis=1)
    return right[np.arange(len(right)), winners].mean()


CHECKS = {
    "read_extract": Property(
        fault_in_read_extract,
        mistakes=[
            lambda file: pd.read_csv(file, encoding="cp1252", skiprows=2, sep="|"),
            lambda file: pd.read_csv(file, **FRENCH),
            lambda file: pd.read_csv(file, **FRENCH).dropna(how="all"),
        ],
    ),
    "factor_test": Function(
        factor_test,
        cases=[(np.array([[8, 2], [4, 2], [4, 4]]),), (np.array([[5, 0], [3, 6]]),)],
        mistakes={
            "The deviance is −2 times the log-likelihood.": lambda counts: (
                factor_test(counts)[0] / 2,
                len(counts) - 1,
            ),
            "The reference level has no coefficient.": lambda counts: (
                factor_test(counts)[0],
                len(counts),
            ),
        },
        hint="`np.outer` of the two margins, over n, gives the expected counts.",
    ),
    "preparation": Property(
        fault_in_preparation,
        mistakes=[
            unscaled(OrdinalEncoder(), SimpleImputer()),
            unscaled(OneHotEncoder(), SimpleImputer()),
            unscaled(OneHotEncoder(handle_unknown="ignore"), "passthrough"),
            unscaled(OneHotEncoder(handle_unknown="ignore"), SimpleImputer()),
            unscaled(
                OneHotEncoder(handle_unknown="ignore"),
                SimpleImputer(add_indicator=True),
            ),
        ],
    ),
    "refuse": Function(
        lambda eta, a, b: eta * b >= (1 - eta) * a,
        cases=[tuple(rng.random((3, 60)))],
        mistakes={
            "That is the threshold on the odds.": lambda eta, a, b: eta >= a / b,
            "The dearer a bad loan, the lower the threshold.": lambda eta, a, b: (
                eta >= b / (a + b)
            ),
            "True means refuse.": lambda eta, a, b: eta < a / (a + b),
        },
        hint="Write the mean profit of accepting, and find where it is zero.",
    ),
    "encode": Function(
        encode,
        cases=[(LEVELS, LABELS, pd.Series(list("dbzac")), s) for s in (1, 10)],
        mistakes={
            "An unseen level is left missing: use `fillna`.": lambda old, y, new, s: (
                np.where(new.isin(old), encode(old, y, new, s), np.nan)
            ),
        },
        hint="`y.groupby(level)` has `sum` and `size`, and `new_level.map` looks up.",
    ),
    "nested_accuracy": Function(
        nested_accuracy,
        cases=[(rng.random((n, 9)) < 0.5, np.arange(n) % 4) for n in (22, 31, 41)],
        mistakes={
            "The fold's own rows helped to choose its winner.": lambda right, fold: (
                right.mean(axis=0).max()
            ),
        },
        hint="Choose on `right[fold != v]`. Folds differ in size, so add up entries.",
    ),
}
