"""What a cell prints and draws, cut down to plain text and a few images."""

import re
from typing import Any

from classif_tp.language import _

MAX_TEXT = 10_000
MAX_IMAGES = 1_000_000
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


class Outputs:
    """A list of {"text": …}, {"error": …} and {"png": …}. HTML is never kept."""

    def __init__(self) -> None:
        self.items: list[dict[str, str]] = []
        self._text_left, self._images_left = MAX_TEXT, MAX_IMAGES
        self._cut = False

    def add(self, kind: str, content: dict[str, Any]) -> None:
        """Take one message from the kernel."""
        if kind == "stream":
            self._print(content["text"])
        elif kind == "error":
            # Kept even after the limit, since it is what explains a lost mark.
            if not any("error" in item for item in self.items):
                text = COLOUR_CODE.sub("", "\n".join(content["traceback"]))
                self.items.append({"error": text[-MAX_TEXT:]})
        elif kind in ("display_data", "execute_result"):
            if image := content["data"].get("image/png"):
                self._draw(str(image))
            else:
                self._print(f"{content['data'].get('text/plain', '')}\n")

    def _print(self, text: str) -> None:
        kept = COLOUR_CODE.sub("", text[: self._text_left])
        if self.items and "text" in self.items[-1]:
            self.items[-1]["text"] += kept
        elif kept:
            self.items.append({"text": kept})
        self._note_cut(len(text) > self._text_left)
        self._text_left = max(0, self._text_left - len(text))

    def _draw(self, image: str) -> None:
        self._images_left -= len(image)
        if self._images_left >= 0:
            self.items.append({"png": image})
        self._note_cut(self._images_left < 0)

    def _note_cut(self, cut: bool) -> None:
        if cut and not self._cut:
            self.items.append({"text": _("[The output was truncated.]") + "\n"})
            self._cut = True
