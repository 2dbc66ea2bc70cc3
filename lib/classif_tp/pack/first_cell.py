"""The cell that a release adds, so that it runs where `classif` is not installed.

It needs neither the book's site nor pip: the library comes in a zip with the TP.
"""

from classif_tp.language import LANGUAGES, N_, _, speaking

SUFFIX = "-colab.zip"
PURPOSE = N_("Run this cell first. It does nothing if the library is installed.")
REQUEST = N_(
    "Upload the TP's file that ends in -colab.zip, with the button below or beside "
    "this notebook. Then run this cell again."
)
READY = N_("The library is ready.")
CODE = """\
# {purpose}
def _load_classif():
    import importlib.util, pathlib, shutil, sys, tempfile

    def uploaded():
        zips = pathlib.Path().glob("*-colab*.zip")
        return max(zips, key=lambda path: path.stat().st_mtime, default=None)

    if importlib.util.find_spec("classif"):
        return
    if not uploaded():
        print("{request}")
        if "google.colab" in sys.modules:
            importlib.import_module("google.colab.files").upload()
    if uploaded():
        folder = pathlib.Path(tempfile.mkdtemp())
        shutil.unpack_archive(uploaded(), folder)
        sys.path.append(str(folder))
        if (folder / "data").exists():
            shutil.copytree(folder / "data", "data", dirs_exist_ok=True)
        print("{ready}")


_load_classif()"""


def code(language: str) -> str:
    """The cell's text."""
    with speaking(language):
        return CODE.format(purpose=_(PURPOSE), request=_(REQUEST), ready=_(READY))


def is_untouched(text: str) -> bool:
    """Whether a cell is this one, with nothing of the student's in it."""
    return "_load_classif" in text and text.strip() in map(code, LANGUAGES)
