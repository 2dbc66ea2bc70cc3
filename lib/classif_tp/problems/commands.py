"""`tp quiz` and `tp exam`. Each imports what it needs, so that `tp --help` is quick."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

app = typer.Typer()
Chapters = Annotated[
    str | None, Option(metavar="1-8", help="Draw from these chapters only.")
]
Language = Annotated[str | None, Option(metavar="en|fr", help="The default is en.")]
Bank = Annotated[
    Path | None,
    Option(exists=True, file_okay=False, metavar="DIR", help="Add your own problems."),
]


@app.command()
def quiz(
    out: Annotated[
        Path, Option(metavar="FILE", dir_okay=False, help="The XML file to write.")
    ],
    chapters: Chapters = None,
    language: Language = None,
    bank: Bank = None,
) -> None:
    """Write a quiz for Moodle, with a pool of variants of each problem."""
    from classif_tp.problems import setting

    print(*setting.quiz(out, chapters, language, bank), sep="\n")


@app.command()
def exam(
    folder: Annotated[Path, Argument(metavar="DIR", help="The exam's own folder.")],
    chapters: Chapters = None,
    minutes: Annotated[
        int | None, Option(min=20, max=240, metavar="N", help="The default is 120.")
    ] = None,
    language: Language = None,
    bank: Bank = None,
    avoid: Annotated[
        list[Path] | None,
        Option(metavar="OLD", help="Draw the resit of this exam. May be repeated."),
    ] = None,
) -> None:
    """Draw a private exam and its marking scheme, or write them again once edited."""
    from classif_tp.problems import setting

    print(
        *setting.exam(folder, chapters, minutes, language, bank, avoid or []), sep="\n"
    )
