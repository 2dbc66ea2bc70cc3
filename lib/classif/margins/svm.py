"""The support vector machine, with or without a kernel."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from classif._checks import check_choice, check_count, check_positive, check_square_fits
from classif.arrays import Floats, PairFunction
from classif.base import ClassWeight, ScoreClassifier
from classif.kernels import Kernel
from classif.margins._fast_dual import gram_matrix, restarted_smo, run
from classif.margins.smo import Iterate, best_intercept, smo

MAX_ROWS = 40_000


class SVM(ScoreClassifier):
    """The soft-margin classifier: minimises ½‖β‖² + C Σ wᵢξᵢ, as libsvm does.

    The slack ξᵢ is max(0, 1 − yᵢf(xᵢ)), with y = +1 for the second of two classes,
    and wᵢ is the row's sample weight times its class weight. The dual is solved by
    `smo` (chapter 8), on at most 200 MB of the kernel matrix. More than 40,000 rows
    are refused.

    Parameters
    ----------
    C : float
        The price of a unit of slack. A large value approaches the hard margin.
    kernel : {"rbf", "linear", "poly"} or function
        exp(−gamma ‖x − z‖²), ⟨x, z⟩, or (gamma ⟨x, z⟩ + coef0)^degree. A function
        `kernel(X, Z)` gives κ for each row of X and each row of Z. It is refused if,
        on up to 300 training rows, it is not symmetric and positive semi-definite.
    gamma : float or "scale"
        "scale" is 1 / (number of columns × variance of the entries of X). Unlike
        in scikit-learn, rows count with their weights, as repeated rows would.
    degree : int
        The degree of the polynomial kernel.
    coef0 : float
        The constant of the polynomial kernel, at least 0.
    class_weight : dict, "balanced" or None
        A weight for each label; "balanced" gives the classes equal total weights.
    tol : float
        How far a margin yᵢf(xᵢ) may be from what the optimality conditions ask.
    max_iter : int
        The number of steps after which `fit` gives up, with a warning.
    solver : {"auto", "smo"}
        "smo" is chapter 8's algorithm alone. "auto" reaches the same optimum sooner.
        If SMO is slow, and the rows (or, with the linear kernel, the columns) are at
        most 1,500, it restarts SMO from the answer of an interior-point method. It
        also gives up once 50,000 steps, or a twentieth of `max_iter` if that is more,
        have failed to halve the violation of the optimality conditions.

    Attributes
    ----------
    support_ : ndarray of shape (n_support,)
        The rows of X with αᵢ > 0, in increasing order.
    support_vectors_ : ndarray of shape (n_support, d)
        Those rows.
    dual_coef_ : ndarray of shape (1, n_support)
        Their yᵢαᵢ.
    intercept_ : ndarray of shape (1,)
        β₀. If a whole interval is optimal, its middle.
    coef_ : ndarray of shape (1, d)
        β, for the linear kernel only.
    kernel_ : Kernel
        The kernel, with gamma as a number.
    n_iter_ : int
        The number of SMO steps taken. With "auto" it leaves out the work of the
        restart, so count with `solver="smo"`.
    """

    _binary_only = True

    def __init__(
        self,
        C: float = 1.0,
        kernel: str | PairFunction = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        class_weight: ClassWeight = None,
        tol: float = 1e-3,
        max_iter: int = 1_000_000,
        solver: str = "auto",
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.class_weight = class_weight
        self.tol = tol
        self.max_iter = max_iter
        self.solver = solver

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Solve the dual, keep the support vectors, and find the intercept."""
        check_positive(self.C, "C")
        check_positive(self.tol, "tol")
        check_count(self.max_iter, "max_iter")
        check_choice(self.solver, "solver", ["auto", "smo"])
        X, codes = self._validate(X, y)
        weights = self._row_weights(codes, sample_weight, self.class_weight)
        rows = np.flatnonzero(weights)
        check_square_fits(len(rows), "kernel matrix", MAX_ROWS)
        X, signs, weights = X[rows], 2.0 * codes[rows] - 1, weights[rows]
        self.kernel_ = Kernel.for_data(
            X, self.kernel, self.gamma, self.degree, self.coef0, weights=weights
        )

        origin, prices = self.kernel_.origin(X), self.C * weights
        a, residuals, violation = self._solve_dual(X - origin, signs, prices)
        self._warn_unless_optimal(violation)

        support = np.flatnonzero(a)
        self.support_, self.support_vectors_ = rows[support], X[support]
        self.dual_coef_ = a[None, support]
        self.intercept_ = np.array([best_intercept(residuals, signs, prices)])
        if self.kernel_.is_linear:
            self.intercept_ -= self.coef_ @ origin
        return self

    @property
    def coef_(self) -> Floats:
        """β = Σ yᵢαᵢxᵢ, which only the linear kernel has."""
        if not self.kernel_.is_linear:
            raise AttributeError('coef_ exists only for kernel="linear".')
        # As Σ yᵢαᵢ = 0, subtracting one point changes nothing but the rounding.
        return self.dual_coef_ @ (self.support_vectors_ - self.support_vectors_[:1])

    def _solve_dual(self, X: Floats, y: Floats, C: Floats) -> Iterate:
        if self.solver == "smo":
            steps = enumerate(smo(gram_matrix(self.kernel_, X), y, C, self.tol))
            self.n_iter_, last = run(steps, self.max_iter)
        else:
            self.n_iter_, last = restarted_smo(
                self.kernel_, X, y, C, self.tol, self.max_iter
            )
        return last

    def _scores(self, X: Floats) -> Floats:
        if self.kernel_.is_linear:
            return X @ self.coef_[0] + self.intercept_
        sums = self.kernel_.expansion(X, self.support_vectors_, self.dual_coef_[0])
        return sums + self.intercept_

    def _warn_unless_optimal(self, violation: float) -> None:
        if not violation <= self.tol:
            warnings.warn(
                f"SMO stopped after {self.n_iter_:,} steps with the optimality "
                f"conditions violated by {violation:.2g}, above tol={self.tol:g}. "
                "Standardise the inputs, lower C, or raise max_iter.",
                ConvergenceWarning,
                stacklevel=3,
            )
