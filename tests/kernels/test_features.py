import numpy as np
import pytest
from numpy.testing import assert_allclose

from classif.kernels import Kernel
from classif.kernels.features import feature_map

X, NEW = np.random.default_rng(0).normal(size=(2, 80, 2))


@pytest.mark.parametrize("name", ["linear", "poly", "rbf"])
def test_inner_products_reproduce_the_kernel(name):
    kernel = Kernel(name, gamma=0.5)
    origin = kernel.origin(X)
    h = feature_map(kernel, X)
    assert_allclose(h(NEW) @ h(X).T, kernel(NEW - origin, X - origin), atol=1e-6)
    slopes = h(X)[:3].T
    assert_allclose(h.scores(NEW, slopes), h(NEW) @ slopes, atol=1e-8)


def test_the_number_of_features_is_the_rank():
    assert len(feature_map(Kernel("poly"), X)) == 4  # the cubic monomials
    assert len(feature_map(Kernel("rbf"), np.tile(X[:5], (9, 1)))) == 5
