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
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    StandardScaler,
)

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
# The median income, 2000, is neither the mean nor the mode; two levels are rare.
HOMES = {"owner": 120, "rent": 60, "parents": 30, "boat": 29, "tent": 1}
APPLICANTS = pd.DataFrame(
    {
        "income": np.resize([1000, 1000, 2000, 3000, 9000, np.nan], 240),
        "home": np.repeat(list(HOMES), list(HOMES.values())),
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


def dense(matrix: Any) -> Floats:
    return np.asarray(matrix.toarray() if issparse(matrix) else matrix, dtype=float)


def fault_in_missing_word(transformer: Any) -> str | None:
    table = APPLICANTS.assign(home=APPLICANTS["home"].mask(APPLICANTS.index < 40))
    transformer.fit(table)
    expected = dense(transformer.transform(table))[0]
    for blank in np.nan, None, pd.NA:
        try:
            alone = dense(transformer.transform(table.head(1).assign(home=blank)))
            same = np.allclose(alone, expected)
        except (TypeError, ValueError):
            same = False
        if not same:
            return (
                "One applicant with a missing word must get the same row as in a "
                "table. Fix the column's type first, as the chapter's `typed` does."
            )
    return None


def fault_in_preparation(preparation: Callable[..., Any]) -> str | None:
    transformer = preparation(["income"], ["home"])
    if not hasattr(transformer, "transform"):
        return "Return a transformer, such as a `ColumnTransformer`."
    transformer.fit(APPLICANTS)

    def rows(income: Any, home: Any) -> Floats:
        table = pd.DataFrame({"income": income, "home": home})
        return dense(transformer.transform(table))

    homes = rows(2000.0, list(HOMES))
    if max(len(set(column)) for column in homes.T) > 2:
        return "Give the levels indicators: one column of codes would order them."
    try:
        rows(2000.0, ["castle"])
    except ValueError:
        return "A new level is refused. See the encoder's `handle_unknown`."
    if len(np.unique(homes[:4], axis=0)) < 4:
        return "Each level with 30 rows or more needs its own indicator."
    if (homes[3] != homes[4]).any():
        return "Pool the levels with fewer than 30 rows. See `min_frequency`."
    if fault := fault_in_missing_word(preparation(["income"], ["home"])):
        return fault
    low, median, hole = rows([1000, 2000, np.nan], "rent")
    income = low != median
    if np.isnan(hole).any():
        return "A missing number comes out missing. Impute it."
    if not np.allclose(hole[income], median[income]):
        return "Fill a missing number with the median. See the imputer's `strategy`."
    if (hole == median).all():
        return "Nothing shows that a number was missing. See `add_indicator`."
    column = rows(APPLICANTS["income"], "rent")[:, income]
    # The scaler may come before the imputer, or after it.
    for scaled in column, column[APPLICANTS["income"].notna()]:
        if scaled.size and np.allclose(
            [scaled.mean(), scaled.std()], [0, 1], atol=0.01
        ):
            return None
    return "Standardise the numbers: a mean of 0, and a deviation of 1."


def prepared(**changes: Any) -> Callable[..., Any]:
    """A right preparation, but for the steps that are changed."""
    steps = {
        "text": FunctionTransformer(
            lambda rows: rows.astype("string").fillna("missing").astype(object)
        ),
        "imputer": SimpleImputer(strategy="median", add_indicator=True),
        "scaler": StandardScaler(),
        "encoder": OneHotEncoder(handle_unknown="ignore", min_frequency=30),
    } | changes
    return lambda numbers, words: make_column_transformer(
        (make_pipeline(steps["imputer"], steps["scaler"]), numbers),
        (make_pipeline(steps["text"], steps["encoder"]), words),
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
            prepared(encoder=OrdinalEncoder()),
            prepared(encoder=OneHotEncoder(min_frequency=30)),
            prepared(encoder=OneHotEncoder(handle_unknown="ignore")),
            prepared(encoder=OneHotEncoder(handle_unknown="ignore", min_frequency=29)),
            prepared(encoder=OneHotEncoder(handle_unknown="ignore", min_frequency=31)),
            prepared(text="passthrough"),
            prepared(imputer="passthrough"),
            prepared(imputer=SimpleImputer(strategy="median")),
            prepared(imputer=SimpleImputer(add_indicator=True)),
            prepared(
                imputer=SimpleImputer(strategy="most_frequent", add_indicator=True)
            ),
            prepared(scaler="passthrough"),
            prepared(scaler=MinMaxScaler()),
        ],
    ),
    "refuse": Function(
        lambda eta, a, b: eta * b >= (1 - eta) * a,
        cases=[tuple(rng.random((3, 60)))],
        mistakes={
            "That is the threshold on the odds.": lambda eta, a, b: eta >= a / b,
            "The costlier a bad loan, the lower the threshold.": lambda eta, a, b: (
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
            "When several do best, take the first.": lambda right, fold: (
                nested_accuracy(right[:, ::-1], fold)
            ),
        },
        hint="Choose on `right[fold != v]`. Folds differ in size, so add up entries.",
    ),
}
