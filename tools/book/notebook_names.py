"""What each page's notebook is called in the student's folder."""

import re

FOLDER = "notebooks"
START = "chapters/getting-started"
NAMES = {
    START: "getting-started",
    r"chapters/(\d+-.+)": r"chapter-\1",
    r"chapters/(?!calendar|index|library|teach)(.+)": r"appendix-\1",
    r"exercises/(\d+-.+)": r"sheet-\1",
    r"exercises/solutions/(\d+-.+)": r"solutions-\1",
    r"exercises/tp/tp": "tp-sample",
    r"exercises/tp/(?!index)(.+)": r"tp-sample-\1",
    r"exercises/exams/(?!index)(?:exam-)?(.+)": r"exam-\1",
}


def notebook_name(page: str) -> str | None:
    for pattern, name in NAMES.items():
        if match := re.fullmatch(pattern, page):
            return f"{match.expand(name)}.ipynb"
    return None
