"""Function classes that are linear in a fixed feature map: f(x) = β₀ + βᵀh(x)."""

from typing import Self

from sklearn.base import BaseEstimator
from sklearn.preprocessing import SplineTransformer

from classif._checks import check_count, check_positive, check_square_fits
from classif.arrays import Floats, PairFunction
from classif.erm.objective import Objective
from classif.erm.solver import MAX_FEATURES, minimise
from classif.kernels import Kernel
from classif.kernels.features import feature_map
from classif.penalties import Ridge


class FunctionClass(BaseEstimator):
    """A set of scores f, with a way to search it. Subclass it to add one.

    `fit` must set `beta_`, the vector on which the penalty acts.
    """

    beta_: Floats

    def fit(self, X: Floats, objective: Objective) -> Self:
        """Find a function of the class that makes the objective small."""
        raise NotImplementedError

    def scores(self, X: Floats) -> Floats:
        """That function's value at each row."""
        raise NotImplementedError


class Linear(FunctionClass):
    """f(x) = β₀ + βᵀx. The penalty acts on the slopes, so the inputs' units matter."""

    def features(self, X: Floats) -> Floats:
        """h(x), a row for each row of X. Override it to get another class."""
        return X

    def fit(self, X: Floats, objective: Objective) -> Self:
        """Solve the convex problem."""
        self.intercept_, self.beta_ = minimise(objective, self.features(X))
        return self

    def scores(self, X: Floats) -> Floats:
        """β₀ + βᵀh(x)."""
        return self.intercept_ + self.features(X) @ self.beta_


class Additive(Linear):
    """f(x) = β₀ + Σⱼ fⱼ(xⱼ), where each fⱼ is a cubic spline.

    The penalty acts on the coefficients of the B-splines. These are local bumps, so
    the lasso flattens stretches of a curve, and not always a whole input. Each fⱼ is
    constant beyond the range of the sample.

    Parameters
    ----------
    n_knots : int
        The number of knots for each input, evenly spaced over its range.
    """

    def __init__(self, n_knots: int = 6) -> None:
        self.n_knots = n_knots

    def features(self, X: Floats) -> Floats:
        """The n_knots + 2 B-splines of each input, input after input."""
        return self.splines_.transform(X)

    def fit(self, X: Floats, objective: Objective) -> Self:
        """Place the knots, then fit a linear function of the B-splines."""
        check_count(self.n_knots, "n_knots", minimum=2)
        check_square_fits(X.shape[1] * (self.n_knots + 2), "Hessian", MAX_FEATURES)
        self.splines_ = SplineTransformer(n_knots=self.n_knots).fit(X)
        return super().fit(X, objective)


class KernelExpansion(Linear):
    """f(x) = β₀ + Σᵢ aᵢ·κ(xᵢ, x), on at most 2,000 training rows.

    Ridge acts on the function, as its squared RKHS norm aᵀGa. The lasso acts on the
    weights, as Σ|aᵢ|, and keeps few of the training points. With the linear kernel
    this class is `Linear`, and either penalty acts on the slopes.

    Parameters
    ----------
    kernel : {"rbf", "linear", "poly"} or function
        As for `SVM`; "poly" is (gamma ⟨x, z⟩)³.
    gamma : float or "scale"
        As for `SVM`.
    """

    def __init__(
        self, kernel: str | PairFunction = "rbf", gamma: float | str = "scale"
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma

    def features(self, X: Floats) -> Floats:
        """The functions of the basis, at each row."""
        return self.basis_(X)

    def fit(self, X: Floats, objective: Objective) -> Self:
        """Take the basis in which the penalty is J(β), then fit a linear function."""
        # Without a penalty the fit would lean on directions that are rounding noise.
        check_positive(objective.alpha, "alpha, for a kernel expansion,")
        check_square_fits(len(X), "kernel matrix", MAX_FEATURES)
        kernel = Kernel.for_data(X, self.kernel, self.gamma, weights=objective.weights)
        ridge = isinstance(objective.penalty, Ridge)
        self.basis_ = feature_map(kernel, X, orthonormal=ridge)
        return super().fit(X, objective)

    def scores(self, X: Floats) -> Floats:
        """β₀ + βᵀh(x), without the cost of changing basis at each row."""
        return self.intercept_ + self.basis_.scores(X, self.beta_)
