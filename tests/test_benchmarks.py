"""The benchmarks compare like with like, and report what they measured."""

import pytest
from numpy.testing import assert_array_equal

import classif
from benchmarks import million, page, samples, speed
from benchmarks.__main__ import PARTS
from benchmarks.measure import fit_and_predict, one_quiet_thread
from benchmarks.pairs import NINE, pairs

SAMPLE = samples.drawn(300)


@pytest.mark.parametrize(
    "name",
    [
        "Least squares",
        "9-NN",
        "Gaussian naive Bayes",
        "Bernoulli naive Bayes",
        "Logistic regression",
        "Logistic lasso",
        "AdaBoost",
        "Perceptron",
        "Linear SVM",
        "Linear SVM by ERM",
        "Gaussian SVM",
        "Thresholded logistic",
    ],
)
def test_a_pair_without_randomness_makes_the_same_predictions(name):
    with one_quiet_thread():
        assert_array_equal(*(fit_and_predict(e, SAMPLE) for e in pairs(SAMPLE)[name]))


def test_every_classifier_is_in_the_benchmark_of_a_million_points():
    measured = {type(each).__name__ for each in million.classifiers().values()}
    public = {name for name in classif.__all__ if name[0].isupper()}
    assert public - measured == {"GaussianMixture", "KernelPCA"}


@pytest.mark.parametrize("name", million.classifiers())
def test_every_classifier_predicts_many_blocks_as_it_does_one(name, monkeypatch):
    model = million.classifiers()[name]
    quick = {"n_estimators": 3, "max_iter": 2}
    model.set_params(**{k: quick[k] for k in quick if k in model.get_params()})
    with one_quiet_thread():
        model.fit(SAMPLE.X_train[:100], SAMPLE.y_train[:100])
    whole = model.predict(SAMPLE.X_test)
    monkeypatch.setattr("classif.arrays.BLOCK_SIZE", 64 * 70)
    assert whole.shape == SAMPLE.y_test.shape
    assert_array_equal(model.predict(SAMPLE.X_test), whole)


def test_a_missed_target_is_reported():
    level = speed.Result([1, 2], [0.1, 0.1])
    slow = speed.Result([5, 1], [0.12, 0.1])
    mean, largest, error = speed.targets([slow] + [level] * 8).splitlines()[2:]
    assert f"{(5 / 2**8) ** (1 / len(NINE)):.2f}" in mean and "met" in mean
    assert "5.00" in largest and "missed" in largest
    assert "2.00" in error and "missed" in error


def test_each_part_has_its_place_on_one_page():
    text = "".join(path.read_text("utf-8") for path in page.PAGES)
    for name in [*PARTS, "targets", "losses"]:
        assert text.count(f"<!-- {name} -->") == text.count(f"<!-- /{name} -->") == 1


def test_only_the_marked_text_is_rewritten(tmp_path):
    path, other = tmp_path / "page.md", tmp_path / "other.md"
    other.write_text("no marks")
    path.write_text("above\n<!-- a -->\nold\n<!-- /a -->\nbelow\n")
    page.rewrite("a", "one", "two", pages=[other, path])
    expected = "above\n<!-- a -->\n\none\n\ntwo\n\n<!-- /a -->\nbelow\n"
    assert path.read_text() == expected
    with pytest.raises(ValueError, match="<!-- b -->"):
        page.rewrite("b", "three", pages=[other, path])
    assert path.read_text() == expected
