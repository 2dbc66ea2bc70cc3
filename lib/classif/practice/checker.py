"""The `check` that a student calls."""

import pkgutil
import sys
from importlib import import_module
from typing import Any

from classif.practice import habits, keys
from classif.practice.language import translate
from classif.practice.questions import Question, Status


class Checker:
    """Says at once whether an answer to the given sheet is right.

    It speaks English or, with `language="fr"`, French.

    Attributes
    ----------
    questions : dict
        The sheet's questions, by name.
    statuses : dict
        The latest status of each answer that has been checked.
    """

    def __init__(self, sheet: int, language: str = "en") -> None:
        if language not in ("en", "fr"):
            raise ValueError(f'The language is "en" or "fr", not {language!r}.')
        self.language = language
        modules = pkgutil.iter_modules(keys.__path__)
        names = [m.name for m in modules if m.name.startswith("sheet")]
        sheets = {int(name.removeprefix("sheet")): name for name in names}
        if sheet not in sheets:
            raise ValueError(f"The sheets are {sorted(sheets)}, not {sheet!r}.")
        key = import_module(f"{keys.__name__}.{sheets[sheet]}")
        self.questions: dict[str, Question] = key.CHECKS
        self.statuses: dict[str, Status] = {}
        ipython = sys.modules.get("IPython")
        if shell := ipython and ipython.get_ipython():
            shell.meta.hints = language
            shell.events.register("post_run_cell", _hint_after_cell)

    def __call__(self, name: str, answer: Any) -> None:
        """Print the verdict on one answer. An error in the answer becomes a hint."""
        self._require(name)
        self.statuses[name], hint = self.questions[name].judge(answer)
        lines = f"{name}: {self.statuses[name]}.", *hint.splitlines()
        print(*(translate(line, self.language) for line in lines), sep="\n  ")

    def passed(self, *names: str) -> bool:
        """Whether these answers are right, for a cell that needs them to run."""
        self._require(*names)
        missing = [name for name in names if self.statuses.get(name) != "right"]
        if missing:
            advice = f"Run this cell again once you have solved: {', '.join(missing)}."
            print(translate(advice, self.language))
        return not missing

    def _require(self, *names: str) -> None:
        for name in names:
            if not isinstance(name, str) or name not in self.questions:
                raise ValueError(
                    f"This sheet has no check named {name!r}; "
                    f"it has {list(self.questions)}."
                )


def _hint_after_cell(result: Any) -> None:
    """A cell that fails never reaches its `check`, and deserves a hint all the same."""
    if result:
        error = result.error_before_exec or result.error_in_exec
        for hint in habits.in_cell(result.info.raw_cell, error):
            language = sys.modules["IPython"].get_ipython().meta.hints
            print(translate("Hint:", language), translate(hint, language))
