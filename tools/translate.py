"""List the French that is missing or stale, or that departs from its English.

    python tools/translate.py [--show | --accept] [PAGE ...]

A page is named by its English file or by its French one. The default is all of them,
and the checks' hints.
"""

import argparse
from pathlib import Path

from book import hints
from book.translation import pairs

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path)
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--show", action="store_true", help="print the English that is to translate"
    )
    action.add_argument(
        "--accept", action="store_true", help="record that the French is up to date"
    )
    given = parser.parse_args()
    every = pairs(ROOT)
    known = {ROOT / path: pair for pair in every for path in (pair.page, pair.file)}
    if unknown := [page for page in given.pages if page.resolve() not in known]:
        parser.error(f"{unknown[0]} is not a page that is translated.")
    if given.accept and not given.pages:
        parser.error("--accept needs the pages whose French you have mended.")
    found = []
    for pair in [known[page.resolve()] for page in given.pages] or every:
        if given.show:
            print(*pair.stale(), sep="\n")
            continue
        if given.accept and pair.written:
            pair.accept()
        for english in pair.stale():
            state = "is stale" if english.key in pair.written else "is missing"
            found.append(f"{pair.file}: {english.key} {state}")
        found += [f"{pair.file}: {fault}" for fault in pair.faults()]
    if not (given.pages or given.show):
        for key in sorted(ROOT.glob("exercises/keys/sheet*.py")):
            found += [
                f'exercises/keys/french.py: "{hint}" of {key.name} is missing'
                for hint in hints.untranslated(key)
            ]
    if found:
        raise SystemExit("\n".join(found))


if __name__ == "__main__":
    try:
        main()
    except ValueError as error:
        raise SystemExit(str(error)) from None
