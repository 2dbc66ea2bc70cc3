import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KNeighborsClassifier

from classif import KNN, knn_error_path
from classif.foundations._fast_search import EuclideanNeighbours, smallest
from classif.foundations.knn import nearest
from classif.metrics import error_rate

R_ERRORS = {
    1: 0.1907,
    3: 0.1579,
    7: 0.1429,
    9: 0.1426,
    11: 0.1452,
    13: 0.1440,
    21: 0.1465,
    151: 0.2020,
}


def test_the_lectures_values(lecture):
    train, test = (lecture.X_train, lecture.y_train), (lecture.X_test, lecture.y_test)
    path = knn_error_path(*train, *test, range(1, 152))
    assert {k: path[k - 1] for k in R_ERRORS} == R_ERRORS
    assert path.argmin() + 1 == 9
    assert knn_error_path(*train, *train, [1]) == [0]


def test_a_tied_vote_goes_to_the_first_class():
    rule = KNN(2).fit([[0], [2]], ["b", "a"])
    assert_array_equal(rule.predict_proba([[0.5]]), [[0.5, 0.5]])
    assert rule.predict([[0.5]]) == ["a"]


@pytest.mark.parametrize("batch", [[[0]], [[0], [5], [-5]], [[0]] * 50])
def test_tied_distances_go_to_the_earlier_row(batch):
    assert KNN(1).fit([[-1], [1]], [1, 0]).predict(batch)[0] == 1


@pytest.mark.parametrize("n", [4, 40])
def test_points_far_from_the_origin(n):
    X, y = 1e8 + np.arange(n)[:, None] * np.ones(20), np.arange(n) % 2
    assert_array_equal(KNN(1).fit(X, y).predict(X + 0.1), y)


def test_more_neighbours_than_rows():
    with pytest.raises(ValueError, match="5.*4"):
        KNN(5).fit([[0], [1], [2], [3]], [0, 1, 0, 1])


@pytest.mark.parametrize("d", [1, 3, 12])
@pytest.mark.parametrize("k", [1, 7, 60])
@pytest.mark.parametrize("kind", ["continuous", "tied", "outlier"])
def test_every_fast_search_agrees_with_the_definition(d, k, kind):
    points, queries = np.random.default_rng(d).normal(size=(2, 150, d))
    if kind == "tied":
        points, queries = points.round(), queries.round()
    if kind == "outlier":
        points[0] = 1e9
    assert_array_equal(
        EuclideanNeighbours(nearest, points, k).search(queries),
        nearest(points, queries, k),
    )


@pytest.mark.parametrize("n", [7, 8, 29, 100, 1009])
@pytest.mark.parametrize("count", [1, 2, 7])
def test_the_smallest_values_are_those_of_a_full_sort(n, count):
    values = np.random.default_rng(n).normal(size=(40, n))
    values[0], values[1] = np.arange(n), -np.arange(n)
    assert_array_equal(smallest(values, count), values.argsort(axis=1)[:, :count])


@pytest.mark.parametrize("d", [2, 15])
def test_probabilities_are_scikit_learns(d):
    X, y, new = contract.blobs(3, d=d)
    expected = KNeighborsClassifier(6).fit(X, y).predict_proba(new)
    assert_allclose(KNN(6).fit(X, y).predict_proba(new), expected)


def test_the_path_equals_a_fit_for_each_k():
    X, y, _ = contract.blobs(3, n=160)
    X, y, ks = X.round(), np.array(["c", "a", "b"])[y], [80, 1, 2, 4, 9, 2]
    fits = [KNN(k).fit(X[:80], y[:80]) for k in ks]
    expected = [error_rate(y[80:], fit.predict(X[80:])) for fit in fits]
    assert_allclose(knn_error_path(X[:80], y[:80], X[80:], y[80:], ks), expected)


@pytest.mark.parametrize("ks", [[], [0, 1], [1.5], 3])
def test_the_path_refuses_bad_ks(ks):
    X, y, _ = contract.blobs()
    with pytest.raises(ValueError, match="ks must"):
        knn_error_path(X, y, X, y, ks)
