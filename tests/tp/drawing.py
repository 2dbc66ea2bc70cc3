"""The bank, and a way to sit a TP in this process."""

from functools import cache

from classif_tp.pack.source import Source
from classif_tp.setting import bank
from classif_tp.setting.draw_notebook import assemble

BANK = {entry.path.stem: entry for entry in bank.load()}


@cache
def cells_of(name, variant, language):
    """The source of a TP of one entry, and its model answer's cells by id."""
    source = Source(assemble([(BANK[name], variant)], language, "1"))
    return source, {cell.id: cell.source for cell in source.model_answer().cells}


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
