"""Copy the student's notebooks from the site to a folder to work in, for `make lab`.

    python tools/lab.py _build/html/notebooks notebooks

A notebook is replaced only if it is still as this script left it.
"""

import argparse
import hashlib
import json
from pathlib import Path

RECORD = ".delivered.json"


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def deliver(source: Path, folder: Path) -> list[str]:
    """Return the changed notebooks that were kept although the book's have moved on."""
    folder.mkdir(exist_ok=True)
    record = folder / RECORD
    delivered = json.loads(record.read_text()) if record.exists() else {}
    kept = []
    for new in sorted(source.glob("*.ipynb")):
        own = folder / new.name
        if not own.exists() or digest(own) in (delivered.get(new.name), digest(new)):
            own.write_bytes(new.read_bytes())
            delivered[new.name] = digest(new)
        elif digest(new) != delivered.get(new.name):
            kept.append(new.name)
    draft = record.with_suffix(".new")
    draft.write_text(json.dumps(delivered))
    draft.replace(record)
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("folder", type=Path)
    paths = parser.parse_args()
    if not any(paths.source.glob("*.ipynb")):
        parser.error(f"{paths.source} holds no notebook: build the site first.")
    # Another language's notebooks are in a folder inside.
    for inside in "", *(path.name for path in paths.source.iterdir() if path.is_dir()):
        for name in deliver(paths.source / inside, paths.folder / inside):
            own = Path(inside, name)
            print(f"Kept your {own}. To get the book's newer one, rename yours first.")


if __name__ == "__main__":
    main()
