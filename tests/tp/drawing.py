"""The bank, and a way to sit a TP in this process."""

from functools import cache

import matplotlib.pyplot as plt
import pytest

from classif.datasets import load_credit
from classif_tp.pack.source import Source
from classif_tp.setting import bank, draw_table
from classif_tp.setting.draw_notebook import assemble

BANK = {entry.path.stem: entry for entry in bank.load()}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """Sit TPs with no window, in a folder with loans.csv and the table made of it."""
    folder = tmp_path_factory.mktemp("room")
    X, y = load_credit(return_X_y=True)
    loans = X[["Seniority", "Age", "Records", "Income", "Amount"]].assign(bad=y)
    loans[:420].to_csv(folder / "loans.csv", index=False)
    draw_table.read(folder / "loans.csv", "bad").save(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(plt, "show", plt.close)
        yield folder


@cache
def source_of(name, variant, language):
    """The source of a TP of one entry."""
    return Source(assemble([(BANK[name], variant)], language, "1"))


def sit(notebook):
    """The names that a notebook defines."""
    names = {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    return names


def failed(source, names, seed=0, answer=None):
    """The tests that these names fail: all of them, or those of one answer cell."""
    failures = []
    for test in source.questions.values():
        if test.automatic and answer in (None, test.answer):
            try:
                exec(test.hidden, names | {"TP_SEED": seed})
            except Exception as error:
                failures.append((test.id, repr(error)))
    return failures
