"""The commands. Each imports what it needs, so that `tp --help` is quick."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from classif_tp.problems import commands as on_paper

if TYPE_CHECKING:
    from classif_tp.pack.folder import Pack

app = typer.Typer(
    help="Set a graded TP, and take it from Moodle's zip to Moodle's worksheet.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback with local variables would print the pack's secret.
    pretty_exceptions_enable=False,
)
app.add_typer(on_paper.app)
PackPath = Annotated[Path, Argument(metavar="PACK", help="The pack's folder.")]
Timeout = Annotated[
    int | None,
    Option(
        min=1,
        metavar="SECONDS",
        help="The processor time allowed to each cell: by default the last one given "
        "to `tp grade`, or 30.",
    ),
]
Worksheet = Annotated[
    Path | None,
    Option(exists=True, dir_okay=False, help="Moodle's grading worksheet."),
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
    minutes: Annotated[
        int | None,
        Option(min=30, max=360, metavar="N", help="The time allowed; 180 by default."),
    ] = None,
    avoid: Annotated[
        list[Path] | None,
        Option(metavar="OLD", help="Draw other questions than this pack's: a resit."),
    ] = None,
    table: Annotated[
        Path | None,
        Option(
            exists=True, dir_okay=False, metavar="CSV", help="Analyse your own table."
        ),
    ] = None,
    label: Annotated[
        str | None, Option(metavar="COLUMN", help="The table's column of two classes.")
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
    request = draw_pack.Request(
        language, chapters, minutes, bank, tuple(avoid or ()), table, label
    )
    if draw:
        _say(draw_pack.drawn(root, request))
    elif request != draw_pack.Request():
        raise Refusal("All options but --from need --draw.")
    elif old:
        draw_pack.copied(root, old)
    else:
        Pack.create(root)
    print(f"Made {root}. Edit {root / 'source.ipynb'}, and keep the folder private.")


@app.command()
def check(root: PackPath, timeout: Timeout = None) -> None:
    """Say whether the TP is fit to release, by running its model and a blank paper."""
    from classif_tp.pack.folder import Pack
    from classif_tp.setting.check import check

    _announce(pack := Pack.open(root))
    if faults := check(pack, timeout or pack.timeout):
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
    timeout: Timeout = None,
) -> None:
    """Write the students' notebook, in a zip with its data if any, and check it."""
    from classif_tp.pack.folder import Pack
    from classif_tp.setting.check import check
    from classif_tp.setting.release import for_colab, release

    _announce(pack := Pack.open(root))
    release(pack, out, solution)
    _say([f"Wrote {out}, marked out of {pack.source.total:g}."])
    if pack.data.files:
        both = out.with_suffix(".zip")
        _say([f"Hand out {both}, which holds the notebook and its data."])
    if solution:
        return
    _say([f"Students on Colab also need {for_colab(out)}: hand it out too."])
    try:
        faults = check(pack, timeout or pack.timeout)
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
    timeout: Timeout = None,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Run students' code with all your rights.")
    ] = False,
) -> None:
    """Run the tests on every notebook that is new or whose tests have changed."""
    from classif_tp.moodle.filing import take_in
    from classif_tp.results.papers import load_papers
    from classif_tp.running.grading import run_all
    from classif_tp.running.sandbox import Sandbox
    from classif_tp.running.session import STOPPED

    with _announcing(root) as pack:
        sandbox = None if no_sandbox else Sandbox([root, submissions or root])
        if submissions:
            _say(take_in(pack, submissions))
        if timeout and timeout != pack.timeout:
            pack.remember(timeout=timeout)
            print(f"Each cell has {timeout} s from now on, in every paper.")
        failures = run_all(pack, sandbox, pack.timeout)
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
    adjust: Annotated[
        float | None,
        Option(metavar="POINTS", help="Add to its grade, as in -1. 0 undoes this."),
    ] = None,
    reason: Annotated[
        str, Option(metavar="TEXT", help="Why it is adjusted, for the student.")
    ] = "",
) -> None:
    """List each paper's versions, choose which counts and for whom, or adjust it."""
    from classif_tp.errors import Refusal
    from classif_tp.pack import adjustments, submissions

    acts = sum([use is not None, withdraw, team is not None, adjust is not None])
    if acts > (key is not None) or (reason and adjust is None):
        raise Refusal(
            "Give a paper's key, and one of --use, --withdraw, --team and --adjust."
        )
    with _announcing(root) as pack, pack.transaction(write=True) as db:
        for one in submissions.load(db, key):
            if use is not None and use not in one.versions:
                raise Refusal(f"{one} has no version {use}.")
            if use or withdraw:
                submissions.choose(db, one.key, use)
            if team is not None:
                submissions.set_team(db, one.key, team.strip())
            if adjust is not None:
                adjustments.record(db, one.key, adjust, reason)
        listed = submissions.load(db, key)
        if key and not listed:
            raise Refusal(f"No paper has the key {key}. See `tp papers {root}`.")
        for one in listed:
            _say(one.describe())
            if by := adjustments.load(db, one.key):
                _say([f"    adjusted by {by.points:+g}: {by.reason}"])
    if use:
        print(f"Run it with `tp grade {root}`.")


@app.command()
def settle(
    root: PackPath,
    question: Annotated[str, Argument(help="The id of the question that changed.")],
    keep: Annotated[bool, Option("--keep", help="Keep each mark's number.")] = False,
    scale: Annotated[
        bool, Option("--scale", help="Keep each mark's share of the maximum.")
    ] = False,
    again: Annotated[
        bool, Option("--again", help="Empty its marks and comments, to mark it again.")
    ] = False,
    old: Annotated[
        str | None,
        Option("--from", metavar="ID", help="Take the marks filed under its old id."),
    ] = None,
) -> None:
    """Decide, for the whole class, the marks that wait on a changed question."""
    from classif_tp.errors import Refusal
    from classif_tp.results.settling import settle

    if (
        keep + scale + again > 1
        or (again and old)
        or not (keep or scale or again or old)
    ):
        raise Refusal("Give one of --keep, --scale and --again; or --from.")
    with _announcing(root) as pack:
        settle(pack, question, "again" if again else "scale" if scale else "keep", old)
        _say([f"Settled {question}."])


@app.command()
def review(
    root: PackPath,
    port: Annotated[
        int,
        Option(min=0, max=65535, help="0 takes the last one used, or any free port."),
    ] = 0,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    worksheet: Worksheet = None,
) -> None:
    """Mark the written answers in a browser, on this computer only."""
    import asyncio
    from contextlib import suppress

    from classif_tp.marking.server import serve
    from classif_tp.pack.folder import Pack
    from classif_tp.results.export import note_worksheet

    _announce(pack := Pack.open(root))
    if worksheet:
        note_worksheet(pack, worksheet)
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(pack, port, browser))
    _announce(Pack.open(root))


@app.command()
def export(
    root: PackPath,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write to.")],
    worksheet: Worksheet = None,
    overwrite: Annotated[
        list[int] | None,
        Option(
            metavar="NUMBER",
            help="Send this participant's grade though Moodle disagrees.",
        ),
    ] = None,
    rubric: Annotated[
        bool | None,
        Option(
            "--show-rubric/--hide-rubric",
            help="Show students the items that they earned and lost, from now on.",
        ),
    ] = None,
) -> None:
    """Write the grades, each student's feedback and a summary of the class."""
    from classif_tp.pack.folder import Pack
    from classif_tp.results.export import export

    _announce(pack := Pack.open(root))
    if rubric is not None:
        pack.remember(show_rubric=rubric)
    students, notes = export(pack, out, worksheet, list(map(str, overwrite or ())))
    _say([f"Wrote {out}: {_tally([student.status for student in students])}"])
    if waiting := sum(s.paper is not None and s.grade is None for s in students):
        print(f"No grade yet for {waiting}: finish with `tp review {root}`.")
    if pack.setting("show_rubric"):
        print("The feedback shows the rubric's items. --hide-rubric undoes this.")
    _say(notes)


@contextmanager
def _announcing(root: Path) -> Iterator["Pack"]:
    """For a command that may move grades: it says so even if it then fails."""
    from classif_tp.pack.folder import Pack
    from classif_tp.results import moves

    moves.log(pack := Pack.open(root))
    try:
        yield pack
    finally:
        _announce(pack)


def _announce(pack: "Pack") -> None:
    """Print each move that no command has printed, and the questions to settle."""
    from classif_tp.results import moves
    from classif_tp.results.settling import advice

    papers = moves.log(pack)[1]
    with moves.telling(pack) as untold:
        _say(["Marks that moved:"] * bool(untold) + [f"  {move}" for move in untold])
    _say(advice(papers))


def _tally(statuses: list[str]) -> str:
    counts = [f"{n} {status}" for status, n in Counter(statuses).items()]
    return f"{', '.join(counts) or 'No submission'}."


def _say(lines: Iterable[str]) -> None:
    """A file's name may hold codes that a terminal would obey."""
    for line in lines:
        print("".join(c if c.isprintable() else " " for c in line), flush=True)
