from importlib.resources import files

import pandas as pd
import pytest
from scipy.stats import chi2

from classif import LogisticRegression, datasets


def test_credit_has_the_facts_of_rs_summary():
    credit = datasets.load_credit()
    assert credit.shape == (4454, 14) and credit.isna().any(axis=1).sum() == 415
    text = credit.select_dtypes(exclude="number")
    assert list(text) == ["Status", "Home", "Marital", "Records", "Job"]
    assert credit["Home"].value_counts()["ignore"] == 20
    assert credit["Income"].isna().sum() == 381 and credit["Assets"].max() == 300_000


def test_a_bad_loan_is_positive_and_its_status_is_no_input():
    X, y = datasets.load_credit(return_X_y=True)
    assert X.shape == (4454, 13) and "Status" not in X and y.sum() == 1254
    assert y.index.equals(X.index)


@pytest.mark.parametrize(
    "factor, freedom, statistic, p_value",
    [("Home", 5, 46.371539, 7.6300e-09), ("Marital", 4, 32.407318, 1.5793e-06)],
)
def test_the_test_of_a_factor_is_rs_anova(factor, freedom, statistic, p_value):
    # d <- na.omit(credit_data); full <- glm(Status ~ ., binomial, d)
    # anova(update(full, . ~ . - Home), full, test = "LRT"), in R 4.2.2
    X = datasets.load_credit().dropna()
    y = X.pop("Status")
    full, small = (
        LogisticRegression().fit(pd.get_dummies(inputs, drop_first=True), y).summary()
        for inputs in (X, X.drop(columns=factor))
    )
    assert full.n_parameters - small.n_parameters == freedom
    assert small.deviance - full.deviance == pytest.approx(statistic, abs=1e-5)
    assert chi2.sf(small.deviance - full.deviance, freedom) == pytest.approx(
        p_value, rel=1e-4
    )


def test_lending_club_has_the_facts_of_its_documentation():
    loans = pd.read_csv(files("classif.datasets") / "lending_club.csv.gz")
    assert loans.shape == (9857, 23) and (loans["Class"] == "bad").sum() == 517
