"""The words of the visible checks.

Their code is a cell of the TP, so that a student needs nothing of this package, and a
released TP never changes. It is written in English and translated on its way out.
"""

import re

from classif_tp.language import N_, _

SIZES = N_("Expected {size} numbers, got {np.size(value)}. Values are not checked.")
COMPLAINTS = [
    N_("Not attempted yet."),
    N_("Your function returns nothing. Unlike R, Python needs `return`."),
    N_("The shape is {np.shape(value)}; it should be {np.shape(expected)}."),
    N_("You get {value}; it should be {expected}."),
    N_("Your code raised {error!r}"),
    N_("This is not one array of numbers: {value!r}. np.r_ joins parts."),
]
MESSAGES = [
    SIZES,
    *COMPLAINTS,
    N_("Right on this example."),
    N_("Whether this is a function with nothing in it yet."),
    N_("The value as an array of numbers, or None if it is not one."),
    N_("Say whether `compute()` gives the expected numbers, without stopping the run."),
    N_("Say whether a result of part B holds as many numbers as it should."),
]


def translated(code: str) -> str:
    """The code, with those of its strings that are ours in the language in force."""
    for message in MESSAGES:
        code = code.replace(f'"{message}"', f'"{_(message)}"')
    return code


def complaints(printed: str) -> list[str]:
    """What the checks say in this output, if they find an answer wrong."""
    found = [match for message in COMPLAINTS for match in _find(message, printed)]
    found += [match for match in _find(SIZES, printed) if match[1] != match[2]]
    return [" ".join(match[0].split()) for match in found]


def _find(message: str, printed: str) -> list[re.Match[str]]:
    words = map(re.escape, re.split(r"\{.*?\}", _(message)))
    return list(re.finditer(f"^{'(.+?)'.join(words)}$", printed, re.M | re.S))
