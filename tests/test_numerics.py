import numpy as np
import pytest
from numpy.testing import assert_allclose

from classif._numerics import block_hessian, centre_and_scale, solve_positive


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_centre_and_scale_in_any_units(unit):
    X = np.array([[1, 0.1], [2, 0.1], [6, 0.1]])
    centre, scale = centre_and_scale(unit * X)
    assert_allclose(centre, unit * X.mean(axis=0))
    assert_allclose(scale, [unit * X[:, 0].std(), np.inf])


def test_a_singular_system_with_a_solution_is_solved():
    matrix, right = np.array([[1.0, 1, 0], [1, 1, 0], [0, 0, 0]]), np.array([2.0, 2, 0])
    assert_allclose(matrix @ solve_positive(matrix, right), right)


def test_an_overflowing_system_is_named():
    with pytest.raises(ValueError, match="overflows"):
        solve_positive(np.full((2, 2), np.nan), np.ones(2))


def test_block_hessian_is_the_sum_of_kronecker_products():
    rng = np.random.default_rng(0)
    X, roots = rng.normal(size=(7, 4)), rng.normal(size=(7, 3, 3))
    curvatures = roots @ roots.mT
    terms = [np.kron(c, np.outer(x, x)) for c, x in zip(curvatures, X, strict=True)]
    assert_allclose(block_hessian(X, curvatures), sum(terms))
