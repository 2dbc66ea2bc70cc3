"""The commands. Each imports what it needs, so that `tp --help` is quick."""

from collections import Counter
from collections.abc import Iterable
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
Timeout = Annotated[
    int,
    Option(min=1, metavar="SECONDS", help="The processor time allowed to each cell."),
]


@app.command()
def new(
    root: PackPath,
    draw: Annotated[
        bool, Option("--draw", help="Draw a TP from the bank of questions.")
    ] = False,
    language: Annotated[
        str | None, Option(metavar="en|fr", help="The drawn TP's language.")
    ] = None,
    chapters: Annotated[
        str | None, Option(metavar="1-8", help="Draw from these chapters only.")
    ] = None,
    bank: Annotated[
        Path | None,
        Option(
            exists=True, file_okay=False, metavar="DIR", help="Add your own questions."
        ),
    ] = None,
    old: Annotated[
        Path | None,
        Option("--from", metavar="OLD", help="Copy this pack's TP, not its students."),
    ] = None,
) -> None:
    """Make a private pack with a fresh secret: the sample TP, a drawn or an old one."""
    from classif_tp.errors import Refusal
    from classif_tp.pack.folder import Pack
    from classif_tp.setting import draw_pack

    if draw and old:
        raise Refusal("Give --draw or --from, not both.")
    if draw:
        _say(draw_pack.drawn(root, language, chapters, bank))
    elif (language, chapters, bank) != (None, None, None):
        raise Refusal("--language, --chapters and --bank need --draw.")
    elif old:
        draw_pack.copied(root, old)
    else:
        Pack.create(root)
    print(f"Made {root}. Edit {root / 'source.ipynb'}, and keep the folder private.")


@app.command()
def check(root: PackPath, timeout: Timeout = 30) -> None:
    """Say whether the TP is fit to release, by running its model and a blank paper."""
    from classif_tp.pack.folder import Pack
    from classif_tp.setting.check import check

    pack = Pack.open(root)
    if faults := check(pack, timeout):
        _say([*faults, f"{root} is not fit to release."])
        raise typer.Exit(1)
    print(f"{root} is fit to release, marked out of {pack.source.total:g}.")


@app.command()
def release(
    root: PackPath,
    out: Annotated[
        Path, Option(metavar="FILE", help="The notebook to write, or a zip of it.")
    ],
    solution: Annotated[
        bool, Option("--solution", help="Write the model answer and its rubric.")
    ] = False,
    timeout: Timeout = 30,
) -> None:
    """Write the students' notebook, in a zip with its data if any, and check it."""
    from classif_tp.pack.folder import Pack
    from classif_tp.setting.check import check
    from classif_tp.setting.release import for_colab, release

    pack = Pack.open(root)
    release(pack, out, solution)
    _say([f"Wrote {out}, marked out of {pack.source.total:g}."])
    if pack.data.files:
        both = out.with_suffix(".zip")
        _say([f"Hand out {both}, which holds the notebook and its data."])
    if solution:
        return
    _say([f"Students on Colab also need {for_colab(out)}: hand it out too."])
    try:
        faults = check(pack, timeout)
    except OSError as error:
        faults = [f"It could not be checked: {error}"]
    if faults:
        _say(["Warning: this TP is not fit to release.", *faults])
    else:
        print("It passes `tp check`.")


@app.command()
def grade(
    root: PackPath,
    submissions: Annotated[
        Path | None,
        Argument(exists=True, help="Moodle's zip, or a folder of notebooks, to add."),
    ] = None,
    timeout: Timeout = 30,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Run students' code with all your rights.")
    ] = False,
) -> None:
    """Run the tests on every notebook that is new or whose tests have changed."""
    from classif_tp.moodle.filing import take_in
    from classif_tp.pack.folder import Pack
    from classif_tp.results.papers import load_papers
    from classif_tp.running.grading import run_all
    from classif_tp.running.sandbox import Sandbox
    from classif_tp.running.session import STOPPED

    pack = Pack.open(root)
    sandbox = None if no_sandbox else Sandbox([root, submissions or root])
    if submissions:
        _say(take_in(pack, submissions))
    failures = run_all(pack, sandbox, timeout)
    papers = load_papers(pack)
    for paper in papers:
        notes = [] if paper.status == "graded" else [f"{paper.status}.", *paper.doubts]
        notes += {r.hint: None for _, r in paper.cells if r.error == STOPPED}
        _say([f"{paper.submission}: {' '.join(notes)}"] if notes else [])
    _say([*failures, _tally([paper.status for paper in papers])])
    print(f"Mark the written answers with `tp review {root}`.")
    raise typer.Exit(1 if failures else 0)


@app.command()
def papers(
    root: PackPath,
    key: Annotated[
        str | None, Argument(help="A paper's key, which starts its line in the list.")
    ] = None,
    use: Annotated[
        int | None, Option(metavar="VERSION", help="Make this version count.")
    ] = None,
    withdraw: Annotated[
        bool, Option("--withdraw", help="Let no version count. Nothing is deleted.")
    ] = False,
    team: Annotated[
        str | None,
        Option(metavar="NAME", help="Give it to this group of the worksheet."),
    ] = None,
) -> None:
    """List the versions of each paper, or choose which one counts, and for whom."""
    from classif_tp.errors import Refusal
    from classif_tp.pack import submissions
    from classif_tp.pack.folder import Pack

    if (use is not None) + withdraw + (team is not None) > (key is not None):
        raise Refusal("Give a paper's key, and one of --use, --withdraw and --team.")
    with Pack.open(root).transaction(write=True) as db:
        for one in submissions.load(db, key):
            if use is not None and use not in one.versions:
                raise Refusal(f"{one} has no version {use}.")
            if use or withdraw:
                submissions.choose(db, one.key, use)
            if team is not None:
                submissions.set_team(db, one.key, team.strip())
        listed = submissions.load(db, key)
    if key and not listed:
        raise Refusal(f"No paper has the key {key}. See `tp papers {root}`.")
    _say(line for one in listed for line in one.describe())
    if use:
        print(f"Run it with `tp grade {root}`.")


@app.command()
def review(
    root: PackPath,
    port: Annotated[
        int,
        Option(min=0, max=65535, help="0 takes the last one used, or any free port."),
    ] = 0,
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

    students, notes = export(Pack.open(root), out, worksheet)
    _say([f"Wrote {out}: {_tally([student.status for student in students])}"])
    if waiting := sum(s.paper is not None and s.grade is None for s in students):
        print(f"No grade yet for {waiting}: finish with `tp review {root}`.")
    _say(notes)


def _tally(statuses: list[str]) -> str:
    counts = [f"{n} {status}" for status, n in Counter(statuses).items()]
    return f"{', '.join(counts) or 'No submission'}."


def _say(lines: Iterable[str]) -> None:
    """A file's name may hold codes that a terminal would obey."""
    for line in lines:
        print("".join(c if c.isprintable() else " " for c in line), flush=True)
