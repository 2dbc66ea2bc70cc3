"""What a program written against a release may rely on.

`public-names.txt` has a line for each public name, with its parameters. A signature
may gain parameters at its end, with defaults. To pin a new name or parameter, run
this file as a script, which prints the lines.
"""

import importlib
import inspect
import pkgutil
from pathlib import Path

PINNED = Path(__file__).with_name("public-names.txt")
WHOLE = [
    "",
    ".datasets",
    ".erm",
    ".experiments",
    ".laws",
    ".losses",
    ".metrics",
    ".notebook",
    ".plots",
]
#: What the reference or a sheet takes from modules that are otherwise private.
SINGLE = {
    "classif.arrays": ["with_intercept"],
    "classif.foundations.knn": ["vote"],
    "classif.kernels": ["Kernel"],
    "classif.multiclass": ["largest_hinge", "sum_of_hinges"],
    "classif.probabilities.em": ["Components", "e_step", "m_step"],
}
#: Methods that one part of the library calls on another.
INTERNAL = {"origin", "expansion"}


def parameters(function):
    """The signature without annotations, such as "X, k=5, *, weights=None"."""
    signature = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    return str(inspect.Signature(bare))[1:-1]


def public_names():
    modules = {f"classif{m}": None for m in WHOLE} | SINGLE
    for module, names in modules.items():
        for name in names or importlib.import_module(module).__all__:
            value = pkgutil.resolve_name(f"{module}:{name}")
            if callable(value):
                yield f"{module}:{name}"
            for method, code in (
                inspect.getmembers(value) if inspect.isclass(value) else ()
            ):
                ours = callable(code) and "classif" in str(
                    getattr(code, "__module__", "")
                )
                if ours and method[0] != "_" and method not in INTERNAL:
                    yield f"{module}:{name}.{method}"


def pinned():
    return dict(
        line[:-1].split("(", 1) for line in PINNED.read_text("utf-8").splitlines()
    )


def test_every_pinned_name_takes_the_same_arguments():
    for name, old in pinned().items():
        new = parameters(pkgutil.resolve_name(name))
        assert f"{new}, ".startswith(f"{old}, " if old else ""), name
        first_added = new[len(old) :].strip(", *").split(",")[0]
        assert not first_added or "=" in first_added, name


def test_every_public_name_is_pinned():
    assert set(public_names()) <= set(pinned())


if __name__ == "__main__":
    for name in public_names():
        print(f"{name}({parameters(pkgutil.resolve_name(name))})")
