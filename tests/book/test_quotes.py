"""The prose's numbers come from the stored outputs."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from book import quotes


def stored(cell, *values):
    notebook = new_notebook(cells=[cell])
    quotes.add_printers(notebook)
    text = "".join(f"{value}\n" for value in values)
    notebook.cells[1].outputs = [new_output("stream", name="stdout", text=text)]
    return notebook


def test_a_value_is_marked_in_the_text_and_bare_in_a_formula():
    text = (
        "Pay `$x` {eval}`a`, so $R = {eval}`b`$ and\n$$\nS = {eval}`a`\n$$ {eval}`b`."
    )
    notebook = stored(new_markdown_cell(text), "0.25", "3")
    assert quotes.fill(notebook, "<{}>") == []
    assert notebook.cells[0].source == (
        "Pay `$x` <0.25>, so $R = 3$ and\n$$\nS = 0.25\n$$ <3>."
    )


def test_a_caption_and_its_alt_text_may_quote():
    options = {"figure": {"caption": "{eval}`k`-NN"}, "image": {"alt": "k = {eval}`k`"}}
    notebook = stored(
        new_code_cell(metadata=nbformat.from_dict({"mystnb": options})), 9
    )
    quotes.fill(notebook, "<{}>")
    assert notebook.cells[0].metadata.mystnb == {
        "figure": {"caption": "<9>-NN"},
        "image": {"alt": "k = 9"},
    }


def test_a_quote_that_was_edited_after_the_run_has_no_value():
    notebook = stored(new_markdown_cell("{eval}`error`"), "0.25")
    notebook.cells[0].source = "{eval}`risk`"
    assert quotes.fill(notebook) == ["risk"]


def test_storing_twice_leaves_one_printer():
    notebook = stored(new_markdown_cell("{eval}`a`"), 1)
    quotes.add_printers(notebook)
    assert [cell.cell_type for cell in notebook.cells] == ["markdown", "code"]
