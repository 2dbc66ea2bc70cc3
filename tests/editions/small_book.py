"""A book of a few short pages, with the real configuration, library and tools."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import jupytext
import nbformat
from nbformat.v4 import new_output

from book import quotes

ROOT = Path(__file__).parents[2]
COPIED = [
    "_config.yml",
    "pyproject.toml",
    "README.md",
    "constraints.txt",
    "postBuild",
    "requirements.txt",
    "chapters/getting-started.md",
    "_static",
    "exercises/keys",
    "lib",
    "tools",
    "translations/fr/book.po",
]
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9aw"
    "AAAABJRU5ErkJggg=="
)
BIBLIOGRAPHY = "@book{key, author={Ann Smith}, title={T}, publisher={P}, year={1999}}"
TOC = """format: jb-book
root: chapters/index
parts:
- caption: Chapters
  numbered: 3
  chapters: [file: chapters/01-first, file: chapters/02-second]
- caption: The rest
  chapters:
  - file: chapters/getting-started
  - file: chapters/references
  - glob: exercises/[0-9]*
  - glob: exercises/*/*
"""
TEXTS = {
    "chapters/index.md": "# Front page\n",
    "chapters/references.md": "# References\n\n```{bibliography}\n```\n",
    "chapters/references.bib": BIBLIOGRAPHY,
    "_toc.yml": TOC,
}
NOTEBOOKS = {
    "chapters/01-first": r"""# First

(sec-bound)=
## A bound

:::{prf:theorem} The $\ell_1$ bound
:label: thm-bound

For all $x$,

$$
|x|
> -1.
$$ (eq-bound)
:::

:::{admonition} Proof
:class: dropdown

It is 2 \* 3 \< 7, by {eq}`eq-bound`.

$$
a = b
$$ (eq-own)

So {eq}`eq-own` holds.
:::

:::{admonition} Second proof
:class: dropdown

$$
b = c
$$ (eq-inside)
:::

Recall {eq}`eq-inside`.

| Norm | Value |
|---|--:|
| $\lVert x \rVert$ | 1 |

:::{slide} Projected
:only:

Words for the slide alone.
:::

```{code-cell} ipython3
C = 1  # Try 0.1.
```

```{code-cell} ipython3
---
tags: [hide-input]
mystnb:
  figure: {name: fig-dot, caption: One dot.}
  image: {alt: A single dot.}
---
draw()
```

The error is {eval}`error`.

In a formula, $R = {eval}`error`$.

$$
S = {eval}`error`
$$

This sentence quotes nothing, not even $R = 0.1707$.

```{code-cell} ipython3
:tags: [remove-cell]
assert C == 1
```
""",
    "chapters/02-second": """# Second

By {prf:ref}`thm-bound`, {eq}`eq-bound`, {numref}`fig-dot`,
{numref}`Section %s <sec-bound>` and {cite:t}`key`. See [the front](index.md).
""",
    "exercises/02-second": """# Sheet 2

Read the [solution](solutions/02-second.ipynb).

## Exercise 1

Prove it.

+++ {"tags": ["answer"]}

*Write your answer here.*

+++

## Exercise 2
""",
    "exercises/solutions/01-first": "# Solutions 1\n\nThe word is aardvark.\n",
    "exercises/solutions/02-second": """# Solutions 2

The word is zebu.

```{code-cell} ipython3
draw()
```
""",
    "exercises/exams/1-solutions-fr": "# Corrigé\n\nThe word is zebu.\n",
}


def stored(text):
    """The notebook of a MyST text, with the outputs that a run would store."""
    notebook = jupytext.reads(text, "md:myst")
    notebook.metadata = {"language_info": {"name": "python"}}
    quotes.add_printers(notebook)
    for cell in notebook.cells:
        if quotes.TAG in cell.metadata.get("tags", []):
            cell.outputs = [new_output("stream", text="0.1707\n")]
        elif cell.source == "draw()":
            data = {"image/png": PIXEL, "text/plain": "<Figure>"}
            if "mystnb" in cell.metadata:
                data["text/html"] = "<input type='range' aria-label='k'>"
            cell.outputs = [new_output("display_data", data)]
    return nbformat.writes(notebook)


def write(folder):
    files = TEXTS | {f"{page}.ipynb": stored(text) for page, text in NOTEBOOKS.items()}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    leftovers = shutil.ignore_patterns("*.egg-info", "__pycache__")
    for name in COPIED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=leftovers)
        else:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    (folder / "course.toml").write_text("")
    return folder


def environment(**more):
    """This process's variables, less those that choose a Python or a course."""
    dropped = ("BOOK_", "VIRTUAL_ENV", "PYTHONPATH")
    return {k: v for k, v in os.environ.items() if not k.startswith(dropped)} | more


def run(*command, cwd=None, **variables):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=environment(**variables),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def build(folder, *options, **settings):
    main = "from jupyter_book.cli.main import main; main()"
    strict = ("--warningiserror", "--nitpick", "--keep-going")
    run(sys.executable, "-c", main, "build", *strict, *options, folder, **settings)
    return folder / "_build/html"
