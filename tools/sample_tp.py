"""Write the site's two pages of the sample TP from its source.

They belong to no pack, so they have neither its stamp nor its first cell.
"""

from pathlib import Path

import nbformat

from classif_tp.pack.folder import SAMPLE
from classif_tp.pack.source import Source

FOLDER = Path(__file__).parents[1] / "exercises" / "tp"

if __name__ == "__main__":
    source = Source.read(SAMPLE)
    nbformat.write(source.release, FOLDER / "tp.ipynb")
    nbformat.write(source.model_answer(), FOLDER / "solution.ipynb")
