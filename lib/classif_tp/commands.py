"""The five commands. Each imports what it needs, so that `tp --help` is quick."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

app = typer.Typer(
    help="Set a graded TP, and take it from Moodle's zip to Moodle's worksheet.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback with local variables would print the pack's secret.
    pretty_exceptions_enable=False,
)
PackPath = Annotated[Path, Argument(metavar="PACK", help="The pack's folder.")]


@app.command()
def new(root: PackPath) -> None:
    """Make a private pack from the sample TP, with a fresh secret."""
    from classif_tp.pack.folder import Pack

    Pack.create(root)
    print(f"Made {root}. Edit {root / 'source.ipynb'}, and keep the folder private.")


@app.command()
def release(
    root: PackPath,
    out: Annotated[Path, Option(metavar="FILE", help="The notebook to write.")],
    solution: Annotated[
        bool, Option("--solution", help="Write the model answer and its rubric.")
    ] = False,
) -> None:
    """Write the students' notebook."""
    import nbformat

    from classif_tp.errors import Refusal
    from classif_tp.pack.folder import Pack

    pack = Pack.open(root)
    if out.suffix != ".ipynb" or out.resolve() == pack.root / "source.ipynb":
        raise Refusal("--out must name an .ipynb file other than the pack's source.")
    source = pack.source
    out.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(source.model_answer() if solution else source.release, out)
    print(f"Wrote {out}, marked out of {source.total:g}.")


@app.command()
def grade(
    root: PackPath,
    submissions: Annotated[
        Path, Argument(exists=True, help="Moodle's zip, or a folder of notebooks.")
    ],
    timeout: Annotated[
        int, Option(min=1, metavar="SECONDS", help="The time allowed to each cell.")
    ] = 30,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Run students' code with all your rights.")
    ] = False,
) -> None:
    """Run the tests on every notebook that is new or whose tests have changed."""
    from classif_tp.pack.folder import Pack
    from classif_tp.running.grading import run_all, take_in
    from classif_tp.running.papers import load_papers
    from classif_tp.running.sandbox import Sandbox

    pack = Pack.open(root)
    sandbox = None if no_sandbox else Sandbox([root, submissions])
    _say(take_in(pack, submissions))
    failures = run_all(pack, sandbox, timeout)
    papers = load_papers(pack)
    for paper in papers:
        one = paper.submission
        notes = [] if paper.status == "graded" else [f"{paper.status}.", *paper.doubts]
        notes += {r.hint: None for _, r in paper.cells if r.error == "Stopped"}
        _say([f"{one.name} ({one.participant}): {' '.join(notes)}"] if notes else [])
    _say([*failures, _tally([paper.status for paper in papers])])
    print(f"Mark the written answers with `tp review {root}`.")
    raise typer.Exit(1 if failures else 0)


@app.command()
def review(
    root: PackPath,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 0,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
) -> None:
    """Mark the written answers in a browser, on this computer only."""
    import asyncio
    from contextlib import suppress

    from classif_tp.marking.server import serve
    from classif_tp.pack.folder import Pack

    with suppress(KeyboardInterrupt):
        asyncio.run(serve(Pack.open(root), port, browser))


@app.command()
def export(
    root: PackPath,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write to.")],
    worksheet: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="Moodle's worksheet, to be filled."),
    ] = None,
) -> None:
    """Write the grades, each student's feedback and a summary of the class."""
    from classif_tp.pack.folder import Pack
    from classif_tp.results.export import export

    students = export(Pack.open(root), out, worksheet)
    _say([f"Wrote {out}: {_tally([student.status for student in students])}"])
    if waiting := sum(s.paper is not None and s.paper.grade is None for s in students):
        print(f"No grade yet for {waiting}: finish with `tp review {root}`.")
    if worksheet:
        strays = [student for student in students if not student.row]
        _say([f"{s.name} ({s.participant}) is not in the worksheet." for s in strays])
    elif (out / "worksheet.csv").exists():
        print(f"{out / 'worksheet.csv'} was not updated: that needs --worksheet.")


def _tally(statuses: list[str]) -> str:
    return ", ".join(f"{n} {status}" for status, n in Counter(statuses).items()) + "."


def _say(lines: list[str]) -> None:
    """A file's name may hold codes that a terminal would obey."""
    for line in lines:
        print("".join(letter if letter.isprintable() else " " for letter in line))
