"""A cell keeps its id when its text is edited, or when cells move around it."""

from nbformat.v4 import new_code_cell, new_markdown_cell

from book.cell_ids import inherit

RISK = "The risk is the probability of an error on a new observation."
BAYES = "The Bayes classifier predicts the more probable class."


def ids_after(*cells):
    stored = [
        new_markdown_cell(RISK, id="risk"),
        new_code_cell("plt.show()", id="first"),
        new_markdown_cell(BAYES, id="bayes"),
        new_code_cell("plt.show()", id="second"),
    ]
    inherit(list(cells), stored)
    return [cell.id for cell in cells]


def test_an_edited_or_moved_cell_keeps_its_id():
    assert ids_after(
        new_markdown_cell(BAYES.replace("more", "most")),
        new_code_cell("plt.show()"),
        new_markdown_cell(RISK.replace("an error", "a mistake")),
        new_code_cell("plt.show()"),
    ) == ["bayes", "first", "risk", "second"]


def test_a_new_cell_gets_an_id_of_its_own_that_is_the_same_each_time():
    def edit():
        return ids_after(*map(new_markdown_cell, ["New.", "New.", RISK, RISK]))

    assert edit() == edit() and edit()[2] == "risk"
    assert len({*edit(), "first", "bayes", "second"}) == 7
