"""Scaling, whitening and solving, with the care that rounding asks for."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import helmert, qr, solve_triangular
from scipy.linalg.lapack import dposv

from classif.arrays import Floats

#: What is added in turn to a singular matrix's diagonal, as shares of it.
JITTERS = (0, *np.logspace(-15, 0, 16))


def centre_and_scale(X: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation, for `(X - centre) / scale`.

    A column that is constant up to rounding has an infinite scale: dividing by it
    removes the column, whatever its units, and gives it a coefficient of zero.
    """
    first = X[0 if weights is None else weights.argmax()]
    centre = first + np.average(X - first, axis=0, weights=weights)
    deviations = X - centre
    # Squares of huge or tiny numbers leave the range of floats. Dividing by a power
    # of two first brings them back, and rounds nothing.
    unit = np.ldexp(1.0, np.frexp(np.abs(deviations).max(axis=0))[1] - 1)
    deviations /= unit
    scale = unit * np.sqrt(np.average(deviations**2, axis=0, weights=weights))
    scale[is_rounding(scale, centre)] = np.inf
    return centre, scale


def mean_and_residuals(X: Floats) -> tuple[Floats, Floats]:
    """The column means, and X minus them: exactly zero in a constant column."""
    residuals = X - X[0]
    offset = residuals.mean(axis=0)
    residuals -= offset
    mean = X[0] + offset
    spread = np.sqrt(np.einsum("ij,ij->j", residuals, residuals) / len(X))
    residuals[:, is_rounding(spread, mean)] = 0
    return mean, residuals


def is_rounding(spread: Floats, size: Floats) -> NDArray[np.bool_]:
    """Whether a standard deviation is mere rounding in numbers of this size."""
    return spread <= 4 * np.finfo(float).eps * np.abs(size)


def sphering(covariance: Floats, tolerance: float = 1e-10) -> Floats:
    """A matrix A with AᵀΣA = I, and a column for each direction in which Σ spreads.

    AAᵀ is Σ⁻¹, or a generalised inverse. The rank is judged on the correlation
    matrix, so that it does not depend on the columns' units.
    """
    scale = np.sqrt(covariance.diagonal())
    scale[scale == 0] = np.inf
    variances, directions = np.linalg.eigh(covariance / np.outer(scale, scale))
    kept = variances > tolerance
    return directions[:, kept] / np.sqrt(variances[kept]) / scale[:, None]


def inverse_roots(covariances: Floats) -> Floats:
    """A whitener for each covariance: the inverse of its Cholesky factor."""
    # An upper triangle is inverted without pivoting, so units cost no accuracy.
    return np.linalg.inv(np.linalg.cholesky(covariances).mT).mT


def scaled_design(X: Floats, weights: Floats, whiten: bool) -> tuple[Floats, Floats]:
    """A well-scaled design Z, and the matrix A for which Z = with_intercept(X)·A.

    Its columns are standardised or, with `whiten`, orthonormal. Constant columns are
    left out and, with `whiten`, so are those that earlier ones determine, as in R.
    """
    centre, scale = centre_and_scale(X, weights)
    centred = X - centre
    if whiten:
        # From the rows, not their covariance, which would lose half of the digits.
        R = _triangle(np.multiply(centred, np.sqrt(weights)[:, None], order="F"))
        kept = _independent_columns(R := R / scale)
        slopes = np.zeros((len(scale), len(kept)))
        slopes[kept] = solve_triangular(_triangle(R[:, kept]), np.eye(len(kept)))
        slopes /= scale[:, None]
    else:
        slopes = np.diag(1 / scale)[:, np.isfinite(scale)]
    Z = np.ones((len(X), 1 + slopes.shape[1]), order="F")
    np.matmul(centred, slopes, out=Z[:, 1:])
    return Z, np.block([[1, -centre @ slopes], [np.zeros((len(slopes), 1)), slopes]])


def _independent_columns(R: Floats) -> list[int]:
    """The columns that earlier ones do not determine, by Gram and Schmidt's method."""
    rest, kept = R.copy(), []
    for j in range(R.shape[1]):
        if (length := np.linalg.norm(rest[:, j])) > 1e-7:
            direction = rest[:, j] / length
            rest[:, j:] -= direction[:, None] * (direction @ rest[:, j:])
            kept.append(j)
    return kept


def _triangle(Z: Floats) -> Floats:
    """The R of Z = QR: columns with the same inner products, in far fewer rows."""
    return qr(Z, overwrite_a=True, mode="raw", check_finite=False)[1]


def solve_positive(matrix: Floats, right: Floats) -> Floats:
    """matrix⁻¹·right by Cholesky's method, for a positive definite matrix.

    If rounding has made the matrix singular, its diagonal is raised until it is not.
    """
    diagonal = matrix.diagonal()
    for jitter in JITTERS:
        raised = matrix.T.copy(order="F")
        np.fill_diagonal(
            raised, diagonal + jitter * np.where(diagonal > 0, diagonal, 1)
        )
        _, solution, failed = dposv(raised, right, lower=True, overwrite_a=True)
        if not failed and np.isfinite(solution).all():
            return solution
    raise ValueError("The Hessian overflows: standardise the inputs, or change alpha.")


def weighted_square(Z: Floats, weights: Floats) -> Floats:
    """Zᵀ·diag(weights)·Z, for weights of at least 0. Rows of weight 0 cost nothing."""
    if not weights.all():
        Z, weights = Z[weights > 0], weights[weights > 0]
    root = Z * np.sqrt(weights)[:, None]
    return root.T @ root


def sum_to_zero_basis(n_classes: int) -> Floats:
    """K − 1 orthonormal rows that span the vectors of K scores that sum to zero."""
    return -helmert(n_classes)


def block_hessian(X: Floats, curvatures: Floats) -> Floats:
    """Σᵢ curvatures[i] ⊗ xᵢxᵢᵀ: the chain rule, when each score is linear in xᵢ.

    `curvatures[i]` is the Hessian of row i's loss with respect to its scores.
    """
    n_scores, width = curvatures.shape[1], X.shape[1]
    hessian = np.empty((n_scores, width, n_scores, width))
    for a, b in zip(*np.triu_indices(n_scores), strict=True):
        hessian[a, :, b] = hessian[b, :, a] = (X.T * curvatures[:, a, b]) @ X
    return hessian.reshape(n_scores * width, -1)
