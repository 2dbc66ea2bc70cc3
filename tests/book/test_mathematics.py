"""Formulas as the build typesets them, joins them, and writes them on one line."""

import pytest

from book import line_breaks, mathematics, plain_text
from book.typesetter import Typesetter


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("formulas")


@pytest.fixture(scope="module")
def typeset(folder):
    setter = Typesetter(folder)
    yield setter
    setter.close()


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (
            r"\frac{1}{\sqrt{\det(2\pi\Sigma)}}"
            r" \exp\big(-\tfrac12 x^\top \Sigma^{-1} x\big)",
            "(1/√(det(2πΣ))) exp(−(1/2)xᵀΣ⁻¹x)",
        ),
        (r"\frac{a + b}{2n} \le e^{-2 n t^2}", "((a+b)/(2n)) ≤ e^(−2nt²)"),
        (r"\sum_{i=1}^n x_i y_i", "∑_(i=1)^n x_i y_i"),
        (r"\mathbb{E}[\hat R] \ne \lVert \mathbf{x} \rVert", "𝔼[R̂] ≠ ‖𝐱‖"),
        (r"\mathbb{P}(Y = 1 \mid X), \mathcal{L}", "ℙ(Y = 1 ∣ X), ℒ"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "(1, 2; 3, 4)"),
        (r"\binom{n}{k}", "(n choose k)"),
        (r"a - \underbrace{b}_{\text{bias}}", "a−(b)"),
        (r"\begin{aligned} a &= b \\ &\quad + c \end{aligned}", "a = b+c"),
        (r"\begin{aligned} a &= b, \\ -c &= d \end{aligned}", "a = b; −c = d"),
    ],
)
def test_a_formula_on_one_line_is_still_true(typeset, tex, text):
    assert plain_text.formula(tex, True, typeset) == text


@pytest.mark.parametrize(
    ("body", "joined"),
    [
        (r"a &= b \\ &\le c", r"a = b \le c"),
        (r"& a \\ & \quad = b \\ & \qquad + c", "a = b + c"),
        (r"f &= \min\{a, \\ & b\}", r"f = \min\{a, b\}"),
        (r"a &= {b \\ c} \\ &= d", r"a = {b \\ c} = d"),
        (r"a &= 0, \\ -b &= 0", None),
        (r"& a = 0, \\ & -b = 0", None),
        (r"& \min a \\ & \text{subject to } b", None),
        (r"a &= b && \text{if } c \\ &= d && \text{if } e", None),
    ],
)
def test_only_a_line_that_goes_on_is_joined(body, joined):
    wide = next(line_breaks.wider(rf"\begin{{aligned}}{body}\end{{aligned}}"), None)
    assert (wide and " ".join(wide.split())) == joined


def test_the_signs_that_touch_a_formula_stay_with_it(typeset):
    found = mathematics.IN_SENTENCE.search(r'a (<span class="math">\(k\)</span>-NN), b')
    html = mathematics.inline(typeset, found)
    assert html.startswith('<span class="unbroken">(<span class="math"><mjx-container')
    assert html.endswith("</span>-NN),</span>")


def test_wrong_tex_is_refused_with_the_reason(typeset):
    with pytest.raises(ValueError, match=r"Undefined control sequence \\betta"):
        typeset(r"\betta")


def test_a_later_build_does_not_start_mathjax_for_a_known_formula(typeset, folder):
    first, later = typeset("x^2"), Typesetter(folder)
    assert later("x^2") == first and "engine" not in vars(later)
    later.close()
