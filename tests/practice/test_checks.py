"""What a student is told, for answers written as an R user would write them."""

import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from scipy.stats import norm
from traitlets.config import Config

from classif.practice import Checker, Function, Property, Value, habits


def student(body):
    names = {"np": np}
    exec(f"def answer(x):\n    {body}", names)
    return names["answer"]


X = np.array([3.0, 1.0, 4.0, 1.5, 9.0, 2.0])


@pytest.mark.parametrize(
    ("right", "wrong", "hint"),
    [
        ("x**2", "return x ^ 2", habits.POWER),
        ("len(x) ** 2", "return len(x) ^ 2", habits.POWER),
        ("x.argmin()", "return x.argmin() + 1", habits.FROM_ZERO),
        ("x[-1]", "return x[len(x)]", habits.FROM_ZERO),
        ("x.std(ddof=1)", "return np.std(x)", habits.DIVISOR),
        ("x / x.var()", "return x / np.var(x, ddof=1)", habits.DIVISOR),
        ("len(x)", "return length(x)", "`len(x)`"),
        ("x.argmin()", "return which.min(x)", "`np.argmin(x)`"),
        ("x.argmin()", "return which(x < 2)", "`np.flatnonzero(test)`"),
        ("x - 1", "y <- x - 1; return y", habits.ARROW),
        ("x - 1", "x <- x - 1; return x", habits.ARROW),
        ("0.5", "return 0,5", habits.DECIMAL_COMMA),
        ("x / 7", "return np.round(x / 7, 4)", "without rounding"),
        ("x", "return x[:, None]", ".ravel()"),
        ("x[0]", "return x[:1]", ".item()"),
        ("x.sum()", "x.sum()", habits.NO_RETURN),
        ("x - 1", "x -= 1; return x", habits.CHANGED_ARGUMENT),
        ("x", "return x * np.ones(2)", "recycle"),
        ("x", "return min(x, 2)", "np.minimum"),
        ("x", "return x * 0 / 0", "NaN"),
        ("x", "return 'x'", "Expected numbers"),
        ("x", "y = x; return ...", "still a `...`"),
        ("x[0], x", "return x[0]", "Expected 2 values in a tuple, not 3"),
        ("x[0], x", "return x[0], -x", "Result 2 of 2"),
    ],
)
def test_a_habit_earns_its_hint_once(right, wrong, hint):
    question = Function(student(f"return {right}"), [(X,)], {})
    status, said = question.judge(student(wrong))
    assert status == "wrong" and said.count(hint) == 1
    assert question.judge(student(f"return {right}")) == ("right", "")


@pytest.mark.parametrize("wrong", ["2 * x", "x + 1", "x / 3", "0 * x"])
def test_other_faults_are_not_blamed_on_r(wrong):
    question = Function(lambda x: x, [(X,)], {}, hint="Think again.")
    said = question.judge(student(f"return {wrong}"))[1]
    assert said.endswith("is not the right one.\nThink again.")


def test_a_wrong_value_is_not_blamed_on_a_variance():
    said = Value(0.16, {}, hint="Think again.").judge(0.2)[1]
    assert said.endswith("is not the right one.\nThink again.")


def test_the_likeliest_first_tries_of_sheet_1_get_a_hint():
    questions = Checker(1).questions
    said = questions["standardise"].judge(lambda X: (X - X.mean()) / X.std())[1]
    assert "`axis=0`" in said and "`ddof=1`" in said
    assert "shape of `y_train` alone" in questions["compared_shape"].judge((200,))[1]
    assert "in a tuple, not 200." in questions["compared_shape"].judge(200)[1]


def test_an_error_is_shown_with_its_line():
    def answer(x):
        return np.linalg.inv(x)

    said = Function(np.sum, [(X,)], {}).judge(answer)[1]
    assert "LinAlgError" in said and "in the line: return np.linalg.inv(x)" in said


def test_a_function_must_pass_every_case():
    question = Function(abs, [(1,), (-1,)], {})
    assert question.judge(lambda x: x)[0] == "wrong"
    assert "without calling it" in question.judge(1)[1]


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        ([0.1, 0.3], (0.1, 0.1 + 0.2)),
        ([0, 1], np.array([False, True])),
        ((2, 3.0), np.array([2, 3])),
        ("lasso", " Lasso"),
        (11 / 12, Fraction(11, 12)),
        ((1 / 3, 0.2), [Fraction(1, 3), Decimal("0.2")]),
        ([1, 3, 5], {5, 3, 1}),
        ([1, 3, 5], range(1, 6, 2)),
        ([1, 4], (n * n for n in (1, 2))),
        ((0.5, 2), pd.Series([0.5, 2], dtype="Float64")),
        (("a", "b"), pd.Series(["a", "b"])),
    ],
)
def test_a_right_value_may_take_any_form(expected, answer):
    assert Value(expected, {}).judge(answer) == ("right", "")


@pytest.mark.parametrize(
    ("sheet", "name", "answer", "status", "said"),
    [
        (11, "her_threshold", 0.0058, "right", "right to the digits given"),
        (11, "her_threshold", 0.00585, "wrong", "Those are the odds"),
        (11, "her_threshold", 0.0053, "wrong", "odds that are multiplied"),
        (11, "her_threshold", 0.006, "wrong", "not the right one"),
        (15, "on_three_points", 0.92, "right", "right to the digits given"),
        (15, "on_three_points", 0.93, "wrong", "not the right one"),
        (14, "pooled", [0.25, 0.4, 0.4, 0.38, 1], "wrong", "not the right one"),
        (2, "patients_needed", 300, "wrong", "approximation"),
        (8, "theta", (-1, [1, 1]), "wrong", "Give (β₀, β₁, β₂)"),
        (3, "setback", (Fraction(4, 5), 1), "right", ""),
        (16, "share_of_ones", Decimal("0.504"), "right", ""),
        (9, "xor_network", ([[1, 1]] * 2, [0, Fraction(-1)], [1, -2]), "right", ""),
    ],
)
def test_a_number_is_judged_on_its_digits(sheet, name, answer, status, said):
    verdict = Checker(sheet).questions[name].judge(answer)
    assert verdict[0] == status and said in verdict[1]


@pytest.mark.parametrize(
    ("z", "rounding", "status"),
    [
        (1.96 + 0.84, np.ceil, "right"),
        (1.96 + norm.ppf(0.8), np.ceil, "right"),
        (norm.ppf([0.975, 0.8]).sum(), np.floor, "wrong"),
        (1.96, np.ceil, "wrong"),
    ],
)
def test_quantiles_may_come_from_a_table(z, rounding, status):
    question = Checker(12).questions["messages_needed"]
    verdict = question.judge(lambda gap, q: rounding(z**2 * (q - gap**2) / gap**2))
    assert verdict[0] == status


@pytest.mark.parametrize(
    "body",
    [
        "return [v + 1 for v in x]",
        "y = x.copy()\n    for i in range(len(x)): y[i] += 1\n    return y",
        "y = x - 2\n    while y[0] <= x[0]: y += 1\n    return y",
    ],
)
def test_a_loop_is_refused_only_where_the_statement_rules_it_out(body):
    question = Function(lambda x: x + 1, [(X,)], {})
    assert question.judge(student(body))[0] == "right"
    question.loops = False
    assert "without a loop" in question.judge(student(body))[1]
    assert question.judge(student("return x + 1 if x.any() else x"))[0] == "right"


@pytest.mark.parametrize("answer", [0, None, "a", [1, [2]], {}, len, np.nan, [0.1, 2]])
def test_no_wrong_value_raises_or_reveals(answer):
    status, said = Value(0.731, {}).judge(answer)
    assert status == "wrong" and said and "731" not in said


def test_blanks_are_not_attempted_and_short_answers_are():
    class Blank:
        def value(self):
            """What is asked."""
            return ...

    question = Property(lambda answer: "No.", [])
    for answer in ..., Blank, Blank.value, student("return ..."):
        assert question.judge(answer) == ("not attempted", "")
    for answer in 0, student("return x"), student("return x[..., 0]"):
        assert question.judge(answer) == ("wrong", "No.")


def test_passed_follows_the_latest_answer(capsys):
    check = Checker(2)
    assert not check.passed("least_risk")
    assert "once you have solved: least_risk" in capsys.readouterr().out
    check("least_risk", 0.16)
    assert check.passed("least_risk")
    assert capsys.readouterr().out == "least_risk: right.\n"
    check("least_risk", 0.2)
    assert not check.passed("least_risk")


def test_unknown_names_are_refused():
    with pytest.raises(ValueError, match="The sheets are"):
        Checker(99)
    with pytest.raises(ValueError, match="least_risk"):
        Checker(2)("risk", 0.16)


@pytest.mark.parametrize(
    ("cell", "hint"),
    [
        ("0.5 ^ 2", "**"),
        ("c(1, 2)", "np.array"),
        ("a %*% b", "`@`"),
        ("x <- 2", "`=`"),
        ("x = 1\nx <- 2", "`=`"),
        ("f <- function(x) x", "`=`"),
        ("x = 0,04", "decimal mark"),
    ],
)
def test_a_cell_that_fails_gets_one_hint(cell, hint, monkeypatch, tmp_path, capsys):
    config = Config({"HistoryManager": {"enabled": False}})
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell(config=config, ipython_dir=str(tmp_path))
    monkeypatch.setattr("IPython.get_ipython", lambda: shell)
    for _ in range(2):
        Checker(2)
    shell.run_cell(cell)
    hints = capsys.readouterr().out.split("Hint:")[1:]
    assert len(hints) == 1 and hint in hints[0]
