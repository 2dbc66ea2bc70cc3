"""The ways from a page to its notebook. The theme's own would give the source."""

import re
from typing import Any
from urllib.parse import quote, urlencode

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.locale import get_translation

from book.notebook_edition import published
from book.notebook_names import FOLDER, START, notebook_name
from book.settings import Course
from book.student_folder import ARCHIVE

_ = get_translation("book")

# Colab and a JupyterHub read a repository; the workflow puts the folder on this branch.
BRANCH = "notebooks"
GITHUB = "https://github.com/"


def launch_addresses(course: Course, name: str) -> dict[str, str]:
    """Where the notebook of that name can be run, by service."""
    addresses: dict[str, str] = {}
    if not course.repository:
        return addresses
    on_github = course.repository.startswith(GITHUB)
    short = course.repository.removeprefix(GITHUB)
    if course.site and course.jupyterhub:
        path = f"lab/tree/{course.repository.rpartition('/')[2]}/{name}"
        query = urlencode(
            {"repo": course.repository, "branch": BRANCH, "urlpath": path}
        )
        addresses["JupyterHub"] = (
            f"{course.jupyterhub}/hub/user-redirect/git-pull?{query}"
        )
    if course.site and on_github:
        addresses["Colab"] = (
            f"https://colab.research.google.com/github/{short}/blob/{BRANCH}/{name}"
        )
    origin = f"gh/{short}" if on_github else f"git/{quote(course.repository, safe='')}"
    addresses["Binder"] = (
        f"https://mybinder.org/v2/{origin}/main?urlpath=lab/tree/{FOLDER}/{name}"
    )
    return addresses


def menu(label: str, tooltip: str, icon: str, buttons: list[Any]) -> dict[str, Any]:
    return {
        "type": "group",
        "label": label,
        "tooltip": tooltip,
        "icon": icon,
        "buttons": buttons,
    }


def link(text: str, url: str, icon: str, **more: str) -> dict[str, str]:
    return dict(type="link", text=text, url=url, icon=f"fas fa-{icon}", **more)


def add_buttons(app: Sphinx, page: str, template: str, context: Any, tree: Any) -> None:
    name, to = published(app, page), context["pathto"]
    downloads = [
        link(_("All the notebooks"), to(f"{ARCHIVE}.zip", 1), "file-zipper"),
        {
            "type": "javascript",
            "text": _("Print"),
            "javascript": "print()",
            "icon": "fas fa-print",
        },
    ]
    menus = [menu("download-buttons", _("Download"), "fas fa-download", downloads)]
    if name:
        address = to(f"{FOLDER}/{name}", 1)
        downloads.insert(0, link(_("This notebook"), address, "file", label="notebook"))
        binder = _(
            "Binder stops after ten idle minutes and keeps nothing: never for a TP"
        )
        tips, usual = {"Binder": binder}, _("Run on {service}")
        path = app.config.course.folder(app.config.language) + name
        if launches := [
            link(
                service,
                url,
                "play",
                tooltip=tips.get(service, usual.format(service=service)),
            )
            for service, url in launch_addresses(app.config.course, path).items()
        ]:
            menus.insert(0, menu("launch-buttons", _("Run"), "fas fa-rocket", launches))
    context["header_buttons"][:0] = menus


def save_on_click(app: Sphinx) -> None:
    """Without `download`, a browser may show a notebook as text."""
    script = (
        'addEventListener("DOMContentLoaded", () => document'
        '.querySelector(".btn-notebook")?.setAttribute("download", ""));'
    )
    app.add_js_file(None, body=script)


def hide_sources(app: Sphinx, config: Config) -> None:
    config.html_copy_source = False
    config.html_theme_options.update(use_download_button=False, launch_buttons={})


def link_sheet_to_start(app: Sphinx, tree: nodes.document) -> None:
    """End a sheet's opening text with the way to run it."""
    page = app.env.docname
    if not (notebook_name(page) or "").startswith("sheet-"):
        return
    before, words, after = re.split(
        r"[][]", str(_("To run this sheet, see [Getting started]."))
    )
    start = addnodes.pending_xref(
        "",
        nodes.inline("", words),
        refdomain="std",
        reftype="doc",
        reftarget=f"/{START}",
        refdoc=page,
        refexplicit=True,
    )
    line = nodes.paragraph("", before, start, nodes.Text(after))
    opening = tree.next_node(nodes.section)
    ends = (
        i
        for i, node in enumerate(opening.children)
        if isinstance(node, nodes.container | nodes.section)
    )
    opening.insert(next(ends, len(opening)), line)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", hide_sources)
    app.connect("builder-inited", save_on_click)
    app.connect("doctree-read", link_sheet_to_start)
    app.connect("html-page-context", add_buttons, priority=600)
