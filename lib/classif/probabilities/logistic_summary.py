"""Wald tests and deviances of a logistic regression, laid out as R lays them out."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtr

from classif._numerics import solve_positive
from classif.arrays import Floats
from classif.probabilities.logistic_objective import LogisticFit

STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}


def standard_errors(
    information: Floats, to_scores: Floats, to_inputs: Floats
) -> tuple[Floats, Floats]:
    """Of to_scores·Θ·to_inputsᵀ, and of its log-odds against the first class.

    `information` is the Fisher information of Θ. A coefficient held at 0 gets NaN.
    """
    covariance = solve_positive(information, np.eye(len(information)))
    blocks = covariance.reshape(2 * (to_scores.shape[1], to_inputs.shape[1]))
    by_input = (to_inputs @ blocks.swapaxes(1, 2) * to_inputs).sum(axis=3)

    def deviations(rows: Floats) -> Floats:
        variances = np.einsum("ca,abj,cb->cj", rows, by_input, rows)
        return np.sqrt(np.where(variances > 0, variances, np.nan))

    return deviations(to_scores), deviations(_against_first(to_scores))


def diverging(
    hessian: Floats, to_scores: Floats, to_inputs: Floats
) -> NDArray[np.bool_]:
    """Which coefficients move along a direction where the likelihood has gone flat.

    The others have the limit that a fit without the separated rows would give them.
    """
    # The columns are orthonormal, so a curvature is a mean of η(1 − η), in any units.
    curvatures, directions = np.linalg.eigh(hessian)
    coefficients = np.kron(_against_first(to_scores), to_inputs)
    along = np.linalg.norm(coefficients @ directions[:, curvatures < 1e-6], axis=1)
    return along > 1e-5 * np.linalg.norm(coefficients, axis=1)


def wald_table(
    theta: Floats, errors: Floats, names: NDArray[Any] | None, classes: NDArray[Any]
) -> pd.DataFrame:
    """A row per coefficient, for the log-odds of each class against the first."""
    inputs = [f"x{j}" for j in range(1, errors.shape[1])] if names is None else names
    rows = ["(Intercept)", *inputs]
    if len(classes) > 2:
        rows = [f"{label}:{row}" for label in classes[1:] for row in rows]
    estimates = _against_first(theta)
    z = estimates / errors
    columns = (
        np.where(np.isnan(errors), np.nan, estimates),
        errors,
        z,
        2 * ndtr(-abs(z)),
    )
    return pd.DataFrame(
        np.reshape(columns, (4, -1)).T,
        index=rows,
        columns=["Estimate", "Std. Error", "z value", "Pr(>|z|)"],
    )


@dataclass(frozen=True, repr=False, eq=False)
class Summary:
    """What `LogisticRegression.summary` returns. Print it, or read its attributes."""

    coefficients: pd.DataFrame
    mean_loss: float
    class_totals: Floats
    n_iter: int
    separable: bool
    #: The coefficients that have no finite estimate, and so no test.
    diverging: list[str]

    @property
    def deviance(self) -> float:
        """−2 × the log-likelihood."""
        return float(2 * self.class_totals.sum() * self.mean_loss)

    @property
    def null_deviance(self) -> float:
        """The deviance of the model with an intercept only."""
        shares = self.class_totals / self.class_totals.sum()
        return float(-2 * self.class_totals @ np.log(shares))

    @property
    def n_parameters(self) -> int:
        """The number of coefficients estimated; redundant columns do not count."""
        return int(self.coefficients["Estimate"].count())

    @property
    def aic(self) -> float:
        """Akaike's criterion."""
        return self.deviance + 2 * self.n_parameters

    def __repr__(self) -> str:
        formats = ["{:#.5g}".format, "{:#.5g}".format, "{:z.3f}".format, _p_value]
        table = self.coefficients.to_string(formatters=formats, na_rep="NA")
        heading, *rows = table.splitlines()
        stars = [_stars(p) for p in self.coefficients["Pr(>|z|)"]]
        n_scores = len(self.class_totals) - 1
        freedom = n_scores * self.class_totals.sum()
        redundant = len(self.coefficients) - self.n_parameters
        why = f" ({redundant} not defined because of singularities)"
        lines = [
            f"Coefficients:{why if redundant else ''}",
            heading,
            *(f"{row} {mark}".rstrip() for row, mark in zip(rows, stars, strict=True)),
            "---",
            "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1",
            "",
            f"    Null deviance: {self.null_deviance:.2f}  on "
            f"{freedom - n_scores:.10g} degrees of freedom",
            f"Residual deviance: {self.deviance:.2f}  on "
            f"{freedom - self.n_parameters:.10g} degrees of freedom",
            f"AIC: {self.aic:.2f}",
            "",
            f"Number of Newton iterations: {self.n_iter}",
        ]
        if 0 < len(self.diverging) < self.n_parameters:
            lines.append(
                "Some rows are separable, so there is no finite estimate and no test "
                f"for: {', '.join(self.diverging)}.\nThe other tests hold."
            )
        elif self.separable:
            lines.append("The classes are separable: these tests mean nothing.")
        return "\n".join(lines)


def summarise(
    fit: LogisticFit,
    to_inputs: Floats,
    counts: Floats,
    names: NDArray[Any] | None,
    classes: NDArray[Any],
) -> tuple[Floats, Summary]:
    """The standard errors and the summary of an unpenalised fit to weighted rows."""
    hessian, separable = fit.objective.derivatives(fit.path[-1])[1], fit.is_separable()
    errors, gap_errors = standard_errors(
        counts.sum() * hessian, fit.to_scores, to_inputs
    )
    table = wald_table(fit.coefficients() @ to_inputs.T, gap_errors, names, classes)
    infinite = np.zeros(len(table), dtype=bool)
    if separable:
        infinite = diverging(hessian, fit.to_scores, to_inputs)
        table.iloc[infinite, 1:] = np.nan
    return errors, Summary(
        coefficients=table,
        mean_loss=fit.objective.value(fit.path[-1]),
        class_totals=np.bincount(fit.objective.y, counts).astype(float),
        n_iter=len(fit.path) - 1,
        separable=separable,
        diverging=list(table.index[infinite]),
    )


def _against_first(scores: Floats) -> Floats:
    """From a row per class to a row of log-odds; a single row already is one."""
    return scores if len(scores) == 1 else scores[1:] - scores[0]


def _p_value(p: float) -> str:
    return "< 2e-16" if p < 2e-16 else f"{p:#.3g}"


def _stars(p: float) -> str:
    return next((mark for level, mark in STARS.items() if p < level), "")
