import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import parametrize_with_checks

from classif import NeuralNetwork
from classif.networks import layers as net
from classif.networks.training import Adam, batches

QUICK = NeuralNetwork((6,), learning_rate=0.05, tol=1.0, random_state=0)


@parametrize_with_checks([QUICK])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("check", [*contract.COMMON, contract.check_ignores_row_order])
def test_common_properties(check):
    check(QUICK)


@pytest.mark.parametrize("n_classes, n_scores", [(2, 1), (3, 3)])
@pytest.mark.parametrize("activation", net.ACTIVATIONS)
def test_backpropagation_is_the_finite_difference(activation, n_classes, n_scores):
    X, y, _ = contract.blobs(n_classes, n=20)
    sizes = [3, 5, 4, n_scores]
    layers = net.random_layers(sizes, np.random.default_rng(0))

    def loss(theta):
        scores = net.forward(net.unflatten(theta, sizes), X, activation)[-1]
        return net.cross_entropy(scores, y)[0]

    outputs = net.forward(layers, X, activation)
    _, delta = net.cross_entropy(outputs[-1], y)
    gradient = net.flatten(net.backward(layers, outputs, delta, activation))
    assert_allclose(gradient, approx_fprime(net.flatten(layers), loss), atol=1e-6)


def test_adam_matches_the_published_recursion():
    adam, mean, square = Adam(3), 0, 0
    for t, g in enumerate(np.random.default_rng(0).normal(size=(20, 3)), start=1):
        mean, square = 0.9 * mean + 0.1 * g, 0.999 * square + 0.001 * g**2
        move = mean / (1 - 0.9**t) / (np.sqrt(square / (1 - 0.999**t)) + 1e-8)
        assert_allclose(np.multiply(*adam.update(g, 0.01)), 0.01 * move)


def test_a_pass_sees_every_row_once():
    stream = batches(600, np.random.default_rng(0))
    assert sorted(np.concatenate([next(stream) for _ in range(3)])) == list(range(600))


@pytest.mark.parametrize("n, tolerance", [(90, 1e-5), (700, 5e-3)])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_without_hidden_layers_it_is_logistic_regression(n_classes, n, tolerance):
    X, y, new = contract.blobs(n_classes, n)
    ours = NeuralNetwork((), alpha=0.02, tol=1e-8, random_state=0).fit(X, y)
    theirs = LogisticRegression(C=1 / (2 * n * 0.02), tol=1e-10).fit(X, y)
    assert_allclose(ours.predict_proba(new), theirs.predict_proba(new), atol=tolerance)


def test_the_curve_ends_at_the_stated_objective():
    X, y, _ = contract.blobs(3)
    model = NeuralNetwork((5,), "tanh", alpha=0.01, tol=1e-5, random_state=0).fit(X, y)
    penalty = 0.01 * sum((W**2).sum() for W, _ in model.layers_)
    objective = log_loss(y, model.predict_proba(X)) + penalty
    assert model.loss_curve_[-1] == pytest.approx(objective, rel=1e-4)


def test_layer_outputs_lead_from_the_inputs_to_the_scores():
    X, y, new = contract.blobs()
    model = NeuralNetwork((4, 2), "tanh", tol=1.0, random_state=0).fit(X, y)
    inputs, first, second, scores = model.layer_outputs(new)
    W, b = model.layers_[1]
    assert_array_equal(inputs, new)
    assert_allclose(second, np.tanh(first @ W + b))
    assert_allclose(scores[:, 0], model.decision_function(new))


def test_stopping_early_warns():
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        NeuralNetwork(max_iter=2).fit(*contract.blobs()[:2])


def test_overflow_is_an_error():
    X, y, _ = contract.blobs()
    with pytest.raises(ValueError, match="standardise"):
        NeuralNetwork(random_state=0).fit(1e200 * X, y)


@pytest.mark.parametrize(
    "name, value",
    [
        ("hidden_layer_sizes", (4, 0)),
        ("hidden_layer_sizes", (2.5,)),
        ("activation", "step"),
        ("alpha", -1),
        ("learning_rate", 0),
        ("max_iter", 0),
        ("tol", np.nan),
    ],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises((ValueError, TypeError), match=name):
        NeuralNetwork(**{name: value}).fit(*contract.blobs()[:2])
