import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import pairwise_kernels

from classif.kernels import Kernel

X, Z = np.split(np.random.default_rng(0).normal(1, 2, size=(30, 6)), [18])


@pytest.mark.parametrize("name", ["linear", "poly", "rbf"])
def test_values_are_scikit_learns(name):
    settings = {"gamma": 0.3, "degree": 2, "coef0": 1.5}
    kernel = Kernel(name, **settings)
    expected = pairwise_kernels(X, Z, name, filter_params=True, **settings)
    assert_allclose(kernel(X, Z), expected)
    assert np.linalg.eigvalsh(kernel.gram(X)).min() > -1e-10


def test_gaussian_kernel_is_accurate_far_from_the_origin():
    assert_allclose(Kernel()(X + 1e8, Z + 1e8), Kernel()(X, Z), atol=1e-7)


def test_scale_counts_a_weight_as_repeated_rows():
    weights = np.arange(len(X)) % 3
    expected = 1 / (6 * X.repeat(weights, axis=0).var())
    assert Kernel.for_data(X, weights=weights).gamma == pytest.approx(expected)


def test_scale_is_one_for_constant_inputs():
    assert Kernel.for_data(np.full((7, 3), 0.1)).gamma == 1


def test_a_huge_gram_matrix_is_refused():
    with pytest.raises(ValueError, match="kernel matrix would be 100,000"):
        Kernel().gram(np.zeros((100_000, 1)))


def test_overflow_is_an_error():
    with pytest.raises(ValueError, match="overflows"):
        Kernel("poly", degree=400)(X, Z)


@pytest.mark.parametrize(
    ("setting", "value"),
    [("name", "tanh"), ("gamma", "auto"), ("gamma", 0), ("degree", 0), ("coef0", -1)],
)
def test_bad_settings_are_named(setting, value):
    with pytest.raises(ValueError, match=setting.replace("name", "kernel")):
        Kernel.for_data(X, **{setting: value})
