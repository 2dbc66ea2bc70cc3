"""`make preview`, run on a small book."""

import re
import subprocess
import sys
from urllib.request import urlopen

import pytest
from bs4 import BeautifulSoup
from editions import small_book


class Preview:
    def __init__(self, folder):
        self.folder = folder
        self.process = subprocess.Popen(
            [sys.executable, "tools/preview.py", "--port", "0"],
            cwd=folder,
            env=small_book.environment(),
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = re.search(r"http\S+", self.says("Open"))[0]

    def says(self, words):
        for line in self.process.stdout:
            assert "failed" not in line
            if words in line:
                return line
        pytest.fail("The preview ended.")

    def page(self, name):
        with urlopen(f"{self.address}{name}.html") as answer:
            return BeautifulSoup(answer.read(), "html.parser")

    def texts(self, name, selector):
        return [node.text.strip(" \n#") for node in self.page(name).select(selector)]

    def replace(self, name, old, new):
        text = (self.folder / name).read_text("utf-8")
        assert old in text
        (self.folder / name).write_text(text.replace(old, new), "utf-8")
