"""Each rule of blame.py is the only one to save some zero. No kernel is run."""

import pytest

from classif_tp.running import blame
from classif_tp.running.history import Event, History
from classif_tp.running.rebuild import Block
from classif_tp.running.session import STOPPED, Fault
from classif_tp.running.statements import split

WRONG, UNKNOWN = Fault("AssertionError", ""), Fault("NameError", "")
SLIP, NO_FILE = Fault("TypeError", ""), Fault("FileNotFoundError", "")
ANSWER = ("answer", "def f(x): return sum(k * x)")


def failure(fault, *lines):
    """A test of `f(X)` fails after these lines: each a role, its code and its fault."""
    history = History(frozenset({"f"}))
    for role, code, *faults in [("given", "X = load()"), *lines]:
        (statement,) = split(code)
        history.add(Event(statement, Block(role, "code", code, "a"), *faults))
    return blame.Failure(history, {"f", "X"}, "a", fault)


# For each rule: a failure that it doubts, its words, and a near one whose zero stands.
CASES = {
    "the_test_waited": (
        failure(Fault(STOPPED, "", asleep=True), ANSWER),
        "stopped while it waited",
        failure(Fault(STOPPED, ""), ANSWER),
    ),
    "the_test_met_this_computer": (
        failure(NO_FILE, ANSWER),
        "The test raised FileNotFoundError",
        failure(Fault("StdinNotImplementedError", ""), ANSWER),
    ),
    "a_needed_line_met_this_computer": (
        failure(WRONG, ("answer", "k = read()", NO_FILE), ANSWER),
        "It needs `k = read()`, which raised FileNotFoundError",
        failure(WRONG, ("answer", "j = read()", NO_FILE), ANSWER),
    ),
    "a_needed_line_failed_in_another_cell": (
        failure(UNKNOWN, ("own", "k = g()", SLIP), ANSWER),
        "It needs `k = g()`, which raised TypeError",
        failure(UNKNOWN, ("answer", "k = g()", SLIP), ANSWER),
    ),
    "a_needed_line_was_lost_with_its_cell": (
        failure(UNKNOWN, ("answer", "k = g()", Fault(STOPPED, "", False)), ANSWER),
        "a cell that was stopped",
        failure(UNKNOWN, ("answer", "k = g()", Fault(STOPPED, "")), ANSWER),
    ),
    "a_failed_line_could_set_any_name": (
        failure(WRONG, ANSWER, ("own", "exec(text)", SLIP)),
        "It may need `exec(text)`",
        failure(WRONG, ANSWER, ("own", "print(text)", SLIP)),
    ),
    "a_line_that_met_this_computer_could_set_what_is_missing": (
        failure(UNKNOWN, ("own", "restore()", NO_FILE), ANSWER),
        "It may need `restore()`",
        failure(UNKNOWN, ("own", "restore()", SLIP), ANSWER),
    ),
    "a_line_that_met_this_computer_could_change_a_needed_value": (
        failure(WRONG, ("own", "k = []"), ("own", "fill(k)", NO_FILE), ANSWER),
        "It may need `fill(k)`",
        failure(WRONG, ANSWER, ("own", "f(read())", NO_FILE)),
    ),
    "the_tests_data_were_replaced": (
        failure(WRONG, ("own", "X = 0"), ANSWER),
        "the name `X`",
        failure(SLIP, ("given", "k = 1"), ("own", "k = 2"), ANSWER),
    ),
    "a_tool_was_replaced_and_something_raised": (
        failure(SLIP, ("own", "sum = 0"), ANSWER),
        "the name `sum`",
        failure(WRONG, ("own", "sum = 0"), ANSWER),
    ),
}


def test_the_rules_are_these_in_this_order():
    assert [rule.__name__ for rule in blame.RULES] == list(CASES)


@pytest.mark.parametrize("name", CASES)
def test_a_rule_alone_saves_its_zero_and_not_the_next(name, monkeypatch):
    doubted, words, near = CASES[name]
    assert words in blame.doubt(doubted)
    assert blame.doubt(near) == ""
    monkeypatch.setattr(blame, "RULES", [r for r in blame.RULES if r.__name__ != name])
    assert blame.doubt(doubted) == ""


@pytest.mark.parametrize(
    ("later", "doubted"),
    [
        (("own", "k = 2"), False),
        (("own", "if big: k = 2"), True),
        (("own", "k.sort()"), True),
        (("answer", "k = g()", SLIP), True),
    ],
)
def test_only_a_line_sure_to_set_a_name_hides_an_earlier_one(later, doubted):
    found = failure(WRONG, ("own", "k = first()", SLIP), later, ANSWER)
    assert ("`k = first()`" in blame.doubt(found)) == doubted


def test_a_test_that_found_nothing_may_need_any_line_that_met_this_computer():
    assert "`restore()`" in blame.doubt(failure(WRONG, ("own", "restore()", NO_FILE)))


def test_a_replaced_tool_is_blamed_for_the_answers_own_error():
    lines = ("own", "sum = 0"), ("answer", "k = sum(X)", SLIP), ANSWER
    assert "the name `sum`" in blame.doubt(failure(WRONG, *lines))
