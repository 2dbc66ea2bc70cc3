"""A page's pictures load as they come near the screen, in a place kept for them."""

import base64
import hashlib
import re
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image
from sphinx.application import Sphinx

PICTURE = re.compile(
    r'<img (?P<before>[^>]*)src="'
    r'(?:data:image/png;base64,(?P<data>[^"]+)|[./]*_images/(?P<name>[^"]+\.png))"'
    r"(?P<after>[^>]*)>"
)


def lazy(app: Sphinx, pathto: Any, found: re.Match[str]) -> str:
    name = found["name"]
    if found["data"]:  # A slider's frames are stored inside its HTML.
        content = base64.b64decode(found["data"])
        name = f"{hashlib.sha256(content).hexdigest()}.png"
        path = Path(app.outdir, "_images", name)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    else:  # Sphinx copies the pictures only after it has written the pages.
        sources = {copy: source for source, copy in app.builder.images.items()}
        if name not in sources:
            return found[0]
        path = Path(app.srcdir, sources[name])
    with Image.open(path) as picture:
        size = f'width="{picture.width}" height="{picture.height}"'
    address = pathto(f"_images/{name}", True)
    others = found["before"] + found["after"].strip(" /")
    size = "" if re.search(r'\b(width|height)="', others) else size
    return f'<img {others} loading="lazy" {size} src="{address}">'


def load_lazily(app: Sphinx, page: str, _: str, context: Any, tree: Any) -> None:
    if tree is not None:
        replace = partial(lazy, app, context["pathto"])
        context["body"] = PICTURE.sub(replace, context["body"])


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", load_lazily, priority=700)
