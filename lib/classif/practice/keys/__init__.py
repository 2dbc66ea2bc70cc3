"""What each sheet's checks expect, one module to a sheet. These hold the answers.

They are written in exercises/keys. An installed library has a copy in this folder.
"""

from pathlib import Path

__path__.append(str(Path(__file__).parent.joinpath("../../../../exercises/keys")))
