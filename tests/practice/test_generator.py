"""What tools/sheets.py keeps of a solution, and what it hides."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import exams
import sheets
from mark_solutions import marked
from sheets import blank, make_sheet, sheet_of

OPENING = """# Solutions 5: Title

These are the solutions to [sheet 5](../name.ipynb).

See [the chapter](../../chapters/name.ipynb#part) and [R](https://example.org/a.md)."""
EXERCISES = """## Exercise 1: First

*Prove, 5 minutes.*

### Solution

```r
## secret
```

#### A secret step

## Exercise 2: Second

*Code, 5 minutes.*"""
ANSWER = '''import secret


def helper():
    return secret


def asked(
    x,
):
    """What is asked."""
    # secret
    return secret(x)


class Loss:
    """A loss."""

    slope = secret

    def value(self, margin):
        """Its value."""
        return secret


number = asked(secret)  # secret
check("asked", asked)
check("Loss", Loss)
check("number", number)'''


def text(source, *tags):
    return new_markdown_cell(source, metadata={"tags": list(tags)})


def generate(folder, *cells):
    nbformat.write(new_notebook(cells=list(cells)), folder / "name.ipynb")
    return make_sheet(folder / "name.ipynb")


def test_a_sheet_marked_by_its_headings_is_refused_and_then_upgraded(tmp_path):
    figure = {"mystnb": {"figure": {"name": "secret", "caption": "A caption."}}}
    output = nbformat.v4.new_output("stream", text="secret")
    removed = {"tags": ["remove-cell"]}
    cells = [
        new_markdown_cell(OPENING),
        new_markdown_cell(EXERCISES),
        new_code_cell(ANSWER, execution_count=1),
        new_code_cell("draw()", metadata=figure, outputs=[output], execution_count=2),
        new_code_cell("assert secret", metadata=removed, execution_count=3),
        new_markdown_cell("A secret note", metadata=removed),
        new_markdown_cell("### Solution"),
        new_code_cell("secret()", execution_count=4),
    ]
    with pytest.raises(ValueError, match="tools/mark_solutions.py"):
        generate(tmp_path, *cells)
    sheet = generate(tmp_path, *marked(new_notebook(cells=cells)).cells)
    nbformat.validate(sheet)
    text = nbformat.writes(sheet)
    assert "secret" not in text
    for kept in "What is asked.", "def value(self, margin)", "A caption.", "draw()":
        assert kept in text
    assert "(../chapters/name.ipynb#part)" in text
    assert "(https://example.org/a.md)" in text
    assert [cell.source.split("\n")[0] for cell in sheet.cells[:4]] == [
        "# Sheet 5: Title",
        "## Exercise 1: First",
        "*Write your answer here.*",
        "## Exercise 2: Second",
    ]
    assert text.count("Write your answer") == 1


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('check("a", b)', "Write a check as"),
        ('a = 1\nif a:\n    check("a", a)', "Write a check as"),
        ('a = 1\nprint(check("a", a))', "Write a check as"),
        ('def f():\n    return 1\ncheck("f", f)', "needs a docstring"),
    ],
)
def test_an_answer_that_cannot_be_blanked_is_refused(source, message):
    with pytest.raises(ValueError, match=message):
        blank(source)


def test_a_wrong_opening_is_refused(tmp_path):
    with pytest.raises(ValueError, match="Begin with"):
        generate(tmp_path, new_markdown_cell(OPENING.replace("../name", "../other")))


ASKED = text("## Exercise 1: First")
SOLVED = text("### Solution", "solution")


def test_the_marks_hold_in_any_language_and_cells_keep_their_ids():
    cells = [
        text("# Corrigé 5 : Titre\n\nVoici le corrigé de la [feuille](../name.ipynb)."),
        text("## Aufgabe 1\n\nAnswer in a line. The solution is unique.", "written"),
        text("### Lösung\n\nsecret", "solution"),
        text("secret"),
        text("## Lektüre", "no-solution"),
    ]
    sheet = sheet_of(new_notebook(cells=cells), "name.ipynb")
    assert "secret" not in nbformat.writes(sheet)
    title, asked, _, _, reading = (cell.id for cell in cells)
    assert [cell.id for cell in sheet.cells] == [title, asked, f"{asked}-a", reading]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([text("### Corrigé")], "has no solution"),
        ([text("### Lösung")], "has no solution"),
        ([text("### Solution")], "has no solution"),
        ([text("### Corrigé", "Solution")], "unknown tag `Solution`"),
        ([text("secret", "remove_cell"), SOLVED], "unknown tag"),
        ([text("Why?", "written"), SOLVED], "Move the tag"),
        ([text("## Solution", "solution")], "opens an exercise"),
        ([text("### Solution\n\n## Exercise 3", "solution")], "Begin a new cell"),
        ([SOLVED, text("### Exercise 3: Lost")], "would be hidden"),
        *(
            ([text(f"Why?\n\n{label}\n\nsecret"), SOLVED], "looks like a solution")
            for label in (
                "### Corrigé",
                "###SOLUTION",
                "#### Model answer",
                "**Solution.** It is 3.",
                "Réponse 2 : trois",
                "=== BEGIN SOLUTION ===",
                "<details><summary>Answer</summary>",
            )
        ),
        *(
            ([new_code_cell(f"{label}\nsecret()"), SOLVED], "looks like a solution")
            for label in ("### BEGIN SOLUTION", "# Corrigé :", "### BEGIN HIDDEN TESTS")
        ),
    ],
)
def test_a_doubtful_mark_is_refused(cells, message):
    cells = [text(OPENING), ASKED, SOLVED, text("## Exercise 2"), *cells]
    for i, cell in enumerate(cells):
        cells[i] = nbformat.from_dict({**cell, "id": f"cell-{i}"})
    with pytest.raises(ValueError, match=message):
        sheet_of(new_notebook(cells=cells), "name.ipynb")


@pytest.mark.parametrize("tool", [sheets, exams])
def test_one_bad_source_stops_the_command_before_it_writes(tool, tmp_path, monkeypatch):
    sources = tmp_path / "sources"
    sources.mkdir()
    for name, last in ("a", SOLVED), ("b", text("### Corrigé")):
        opening = [text(OPENING.replace("../name", f"../{name}"))] * (tool is sheets)
        cells = [*opening, ASKED, last, text("More.", "solution")]
        nbformat.write(new_notebook(cells=cells), sources / f"{name}.ipynb")
    monkeypatch.setattr(sheets, "SOLUTIONS", sources)
    monkeypatch.setattr(exams, "SOURCES", sorted(sources.iterdir()))
    monkeypatch.setattr(exams, "EXAMS", tmp_path)
    monkeypatch.setattr("sys.argv", ["tool"])
    with pytest.raises(SystemExit, match="b.ipynb: .### Corrigé. looks like"):
        tool.main()
    assert not list(tmp_path.glob("*.ipynb"))
