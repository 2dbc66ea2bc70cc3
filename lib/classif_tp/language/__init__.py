"""The program's own words, in the language of the students who read them.

A catalogue is compiled when it is first used, so there is no compiled copy to go stale.
"""

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import get_decimal_symbol

FOLDER = Path(__file__).parent
LANGUAGES = ("en", *sorted(path.stem for path in FOLDER.glob("*.po")))
_spoken = ContextVar("language", default="en")


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Within this block, and this thread, `_` translates to that language."""
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


def spoken() -> str:
    """The language in force."""
    return _spoken.get()


def _(message: str) -> str:
    """The message in the language in force."""
    return _catalogue(spoken()).gettext(message)


def N_(message: str) -> str:
    """Mark a message for the catalogue, to be translated later."""
    return message


def decimal(number: str) -> str:
    """A number written with a point, as the language in force writes it."""
    return number.replace(".", get_decimal_symbol(spoken()))


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    return read_catalogue(FOLDER / f"{language}.po")


def read_catalogue(path: Path) -> gettext.GNUTranslations:
    """The translations in a .po file."""
    compiled = io.BytesIO()
    with path.open("rb") as file:
        write_mo(compiled, read_po(file, abort_invalid=True))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
