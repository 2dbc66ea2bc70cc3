"""A stand-in for a Moodle assignment: its two downloads and its two uploads.

It follows Moodle's source as docs/tp-moodle.md reports it, and uses none of our code.
"""

import csv
import html
import io
import re
import zipfile

from tp.making import saved

HEADINGS = {
    "Identifier": "Identifiant",
    "Full name": "Nom complet",
    "Group": "Groupe",
    "Grade": "Note",
    "Maximum Grade": "Note maximale",
    "Last modified (grade)": "Dernière modification (note)",
    "Feedback comments": "Feedback par commentaires",
}


class Moodle:
    """`students` maps numbers to names, and `teams` a group's number to its name and
    members. `grades` and `feedback` hold what each student would see."""

    def __init__(self, students, teams=None, blind=False, french=False):
        self.students, self.teams = students, teams
        self.blind, self.french = blind, french
        self.grades, self.feedback, self.records = {}, {}, set()
        self.comments = {}

    def team_of(self, student):
        for number, (name, members) in self.teams.items():
            if student in members:
                return number, name
        return None, "Groupe par défaut" if self.french else "Default group"

    def path(self, student):
        """Where the zip holds the notebook that this student hands in."""
        number, name = student, "Participant" if self.blind else self.students[student]
        if self.teams:
            number, name = self.team_of(student)
            name = html.escape(name, quote=False)
        name = re.sub(r"""[&<>"`|':\\/]""", "", name.replace("_", " "))
        return f"{name}{f'_{number}' if number else ''}_assignsubmission_file/tp.ipynb"

    def worksheet(self):
        absent = ["Full name"] * self.blind + ["Group"] * (not self.teams)
        columns = [name for name in HEADINGS if name not in absent]
        rows = [[self._heading(name) for name in columns]]
        for student, name in self.students.items():
            date = "lundi 4 janvier 2027" if self.french else "Monday, 4 January 2027"
            cells = {
                "Identifier": f"Participant{'' if self.french else ' '}{student}",
                "Full name": name,
                "Group": self.teams and self.team_of(student)[1],
                "Grade": self._number(self.grades.get(student)),
                "Maximum Grade": self._number(20),
                "Last modified (grade)": date if student in self.records else "-",
                "Feedback comments": html.unescape(self.comments.get(student, "")),
            }
            rows.append([cells[name] for name in columns])
        return saved(rows)

    def upload_worksheet(self, path, ticked):
        for row in csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig"))):
            identifier, grade, date = (
                row[self._heading(name)]
                for name in ("Identifier", "Grade", "Last modified (grade)")
            )
            student = int(identifier.removeprefix("Participant"))
            if student in self.records and not (ticked or "January" in date):
                continue
            assert ("." if self.french else ",") not in grade
            skipped = student in self.records and student not in self.grades
            if grade and ((value := float(grade.replace(",", "."))) or not skipped):
                assert 0 <= value <= 20
                self.grades[student] = value
            self.comments[student] = row[self._heading("Feedback comments")]
            self.records.add(student)

    def upload_feedback(self, path):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                _, number, *plugin, _ = name.split("_", 4)
                assert plugin == ["assignsubmission", "file"]
                for student in self.students:
                    owner = self.team_of(student)[0] if self.teams else student
                    if str(owner) == number:
                        self.feedback[student] = archive.read(name).decode()
                        self.records.add(student)

    def _heading(self, name):
        return HEADINGS[name] if self.french else name

    def _number(self, value):
        text = "" if value is None else f"{value:.2f}"
        return text.replace(".", ",") if self.french else text
