"""Pen-and-paper problems with drawn numbers: drills, quizzes and exams."""
