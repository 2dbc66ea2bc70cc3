"""Checks of parameters and of tables, and limits that act before memory is taken."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_array, check_scalar
from sklearn.utils.validation import validate_data

from classif.arrays import Floats, PairFunction

MAX_DENSE_ENTRIES = 50_000_000
MAX_SQUARE_SIDE = 6_000
MAX_PARAMETERS = 4_000


class TableEstimator(BaseEstimator):
    """An estimator whose inputs are a table of numbers, dense or sparse."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _table(self, X: Any, y: Any = "no_validation", reset: bool = True) -> Any:
        """X as a dense array of finite floats, and y if given.

        With `reset` the columns are recorded, and otherwise compared with the record.
        """
        if issparse(X):
            X = _dense(X)
        try:
            return validate_data(self, X, y, reset=reset, dtype=np.float64)
        except (TypeError, ValueError):
            if fault := _faulty_column(X):
                raise ValueError(
                    f"{fault} Chapter 13 shows how to prepare a table in a pipeline."
                ) from None
            raise


def _dense(X: Any) -> Floats:
    if np.prod(X.shape, dtype=float) > MAX_DENSE_ENTRIES:
        raise ValueError(
            f"X is sparse, of shape {X.shape}. It would have to be made dense, and the "
            f"limit is {MAX_DENSE_ENTRIES:,} entries. Use fewer rows, or merge rare "
            "levels with OneHotEncoder's min_frequency."
        )
    return X.toarray()


def _faulty_column(X: Any) -> str | None:
    """What is wrong with the first column that does not hold finite numbers."""
    if not isinstance(X, pd.DataFrame):
        X = np.asarray(X, dtype=object if isinstance(X, list) else None)
    for name, column in pd.DataFrame(X).items() if X.ndim == 2 else ():
        where, present = f"Column {name!r} of X", column.dropna()
        if column.dtype.kind in "mM":
            return f"{where} holds dates or durations: turn them into numbers."
        words = present[[isinstance(entry, str) for entry in present]].astype(object)
        if len(words := words[pd.to_numeric(words, errors="coerce").isna()]):
            return (
                f"{where} holds text, such as {words.iloc[0]!r}: encode it, for "
                "instance with OneHotEncoder."
            )
        if missing := len(column) - len(present):
            return (
                f"{where} has a missing value (NaN) in {missing:,} of {len(column):,} "
                "rows: fill them in, for instance with SimpleImputer."
            )
        if present.isin([np.inf, -np.inf]).any():
            return f"{where} holds infinity: replace it, or drop those rows."
    return None


def check_count(value: Any, name: str, minimum: int = 1) -> None:
    """Require a whole number of at least `minimum`."""
    check_scalar(value, name, Integral, min_val=minimum)


def check_positive(value: Any, name: str, *, allow_zero: bool = False) -> None:
    """Require a finite number above zero, or from zero with `allow_zero`."""
    finite = isinstance(value, Real) and np.isfinite(float(value))
    if not (finite and (value >= 0 if allow_zero else value > 0)):
        bound = "at least 0" if allow_zero else "above 0"
        raise ValueError(f"{name} must be a finite number {bound}, not {value!r}.")


def check_choice(value: Any, name: str, choices: Any) -> None:
    """Require one of the named options."""
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {list(choices)}, not {value!r}.")


def pair_matrix(function: PairFunction, X: Floats, Z: Floats, name: str) -> Floats:
    """`function(X, Z)`, which must give a number for each pair of rows."""
    rule = (
        f"{name}(X, Z) takes two matrices, and must return one of shape (len(X), "
        f"len(Z)), here {len(X), len(Z)}"
    )
    try:
        values = np.array(function(np.asarray(X), np.asarray(Z)), dtype=float)
    except (TypeError, ValueError) as error:
        error.add_note(f"{rule}.")
        raise
    if values.shape != (len(X), len(Z)):
        raise ValueError(f"{rule}, not {values.shape}.")
    if np.isnan(values).any():
        raise ValueError(f"{name}(X, Z) returned NaN for some pair of rows.")
    return values


def check_weights(weights: ArrayLike | None, n: int, name: str) -> Floats:
    """A fresh vector of n non-negative weights, not all zero; ones by default."""
    if weights is None:
        return np.ones(n)
    checked = check_array(
        weights, ensure_2d=False, dtype=np.float64, copy=True, input_name=name
    )
    if checked.shape != (n,):
        raise ValueError(f"{name} has shape {checked.shape}; expected ({n},).")
    if (checked < 0).any() or not checked.any():
        raise ValueError(f"{name} must be non-negative, and not all zero.")
    return checked


def check_probabilities(values: ArrayLike | None, n: int, name: str) -> Floats:
    """n probabilities that sum to 1; equal ones by default."""
    checked = check_weights(values, n, name)
    if values is not None and not np.isclose(checked.sum(), 1):
        raise ValueError(f"{name} must sum to 1, not {checked.sum():g}.")
    return checked / checked.sum()


def check_square_fits(
    n: int, name: str, limit: int = MAX_SQUARE_SIDE, count: int = 1
) -> None:
    """Refuse `count` n × n matrices if they outgrow one of side `limit`."""
    if count * n * n > limit * limit:
        each = f", {count} times over" if count > 1 else ""
        raise ValueError(
            f"The {name} would be {n:,} × {n:,}{each} ({8 * count * n * n / 1e9:.1f} "
            f"GB); the limit is {limit:,} × {limit:,}. If {n:,} counts the rows, fit "
            "on a subsample; if the columns, use fewer (principal components, say)."
        )


def check_hessian_fits(n_columns: int, n_classes: int) -> None:
    """Refuse K − 1 affine scores of `n_columns` features if they are too many."""
    side = (n_columns + 1) * (n_classes - 1)
    if side > MAX_PARAMETERS:
        raise ValueError(
            f"With {n_columns:,} features and {n_classes} classes the Hessian would be "
            f"{side:,} × {side:,}; the limit is {MAX_PARAMETERS:,} × "
            f"{MAX_PARAMETERS:,}. Use fewer columns (principal components, say) or, "
            "with a kernel, fewer rows."
        )
