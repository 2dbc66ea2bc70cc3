import shutil

import pytest
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from classif import datasets

pytest.register_assert_rewrite("contract")


@pytest.fixture(scope="session")
def lecture():
    return datasets.load_lecture()


@pytest.fixture(scope="session")
def spam():
    """Standardised Spambase, split 2 : 1, as X_train, X_test, y_train, y_test."""
    X, y = datasets.load_spam(return_X_y=True)
    train, test, *labels = train_test_split(
        X, y, test_size=1 / 3, stratify=y, random_state=0
    )
    scaler = StandardScaler().fit(train)
    return scaler.transform(train), scaler.transform(test), *labels


@pytest.fixture(scope="module")
def browser():
    # The first draws no window, and loads a page in a third of the time.
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("These tests need Chromium or Chrome on the PATH.")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
