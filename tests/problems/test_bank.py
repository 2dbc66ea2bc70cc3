"""Every public problem: its answers, its solutions, its French and its draws."""

import inspect
import re
from collections import Counter
from itertools import islice
from random import Random

import pytest
import sklearn
from problems import oracles

from classif_tp.language.typography import CODE_OR_FORMULA
from classif_tp.pages.render import _markdown as render_markdown
from classif_tp.problems import pencil, problem

BANK = problem.load()
DRAWN = [one for one in BANK if one.kind == "problem"]
each = pytest.mark.parametrize("one", DRAWN, ids=lambda one: one.name)


def words(text):
    parts = [[p.ask, p.solution, *(hint for _, hint in p.wrong)] for p in text.parts]
    return [text.title, text.statement, *sum(parts, [])]


def test_every_chapter_has_problems_and_course_questions():
    counts = Counter((one.kind, *one.chapters) for one in BANK)
    assert all(counts["problem", c] >= 3 and counts["course", c] for c in range(1, 13))
    named = {name for one in BANK for name in one.table.get("not_with", [])}
    assert named and named <= {one.name for one in BANK}
    assert all(one.automatic for one in DRAWN)
    assert all([int(one.name[:2])] == one.chapters for one in BANK)


@each
def test_200_draws_are_confirmed_and_their_solutions_reach_the_answer(one):
    oracle = getattr(oracles, one.name[3:].replace("-", "_"))
    given, hinted = inspect.signature(oracle).parameters, set()
    draws = list(islice(one.attempts(Random(1)), 200))
    assert len(draws) == 200
    for draw in draws:
        parts = draw.text("en", painted=False).parts
        with sklearn.config_context(skip_parameter_validation=True):
            expected = oracle(*(draw.names[name] for name in given))
        assert [p.answer for p in parts] == pytest.approx(list(expected), 1e-5, 1e-5)
        for number, part in enumerate(parts):
            exact = eval(one.table["part"][number]["answer"], draw.names)
            assert pencil.tex(exact) in part.solution
            # What the instructions allow is accepted.
            rounded = float(f"{part.answer:.3g}")
            if not isinstance(exact, int) and "one decimal place" not in part.ask:
                assert abs(rounded - part.answer) <= part.tolerance
            hinted |= {number} if part.wrong else set()
    assert len(hinted) == len(parts)


@each
def test_drills_quizzes_and_exams_never_share_a_statement(one):
    seen = []
    for use in problem.USES:
        for draw in one.draws(use, 20, Random(2)):
            text = draw.text("fr", painted=False)
            seen.append((text.statement, text.alt, *(part.ask for part in text.parts)))
    assert len(set(seen)) == len(seen) == 60


@pytest.mark.parametrize("one", BANK, ids=lambda one: one.name)
def test_both_languages_are_typeset(one):
    draw = next(one.attempts(Random(3)))
    english, french = (words(draw.text(code, painted=False)) for code in ("en", "fr"))
    for text in english + french:
        page = render_markdown(text)
        assert not re.search(r"<<|>>|\|\||\$|\\[a-z]|Fraction", page), text
        assert 'class="math inline"><code>' not in page and "merror" not in page
    for text, translation in zip(english, french, strict=True):
        prose = CODE_OR_FORMULA.sub("x", translation)
        assert not re.search(r"(?<![| ]) [:;?!%]|\w[:;?!%]|\b(the|and|is)\b", prose)
        assert not re.search(r"\d\.\d", re.sub(r"(?s)```.*```", "", translation))
        assert text != translation or not re.search(r"[a-z]{3} [a-z]{3}", prose)
