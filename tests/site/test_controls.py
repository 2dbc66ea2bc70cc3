"""Sliders, and the library's reference."""

import re
from pathlib import Path

import pytest

import classif

SLIDERS = {
    path.stem: count
    for path in sorted((Path(__file__).parents[2] / "chapters").glob("*.ipynb"))
    if (count := path.read_text(encoding="utf-8").count("Slider from frame"))
}


@pytest.mark.parametrize("chapter", SLIDERS)
def test_sliders_move_from_the_keyboard_and_show_a_measure(visit, chapter):
    page = visit(f"chapters/{chapter}.html")
    sliders = page.locator(".classif-slider").all()
    assert len(sliders) == SLIDERS[chapter]
    for slider in sliders:
        control, pictures = slider.get_by_role("slider"), set()
        n_frames = slider.locator("img").count()
        for key in ["Home"] + ["ArrowRight"] * (n_frames - 1):
            control.press(key)
            pictures.add(slider.locator("img:visible").get_attribute("src"))
            words = slider.locator("output").inner_text()
            assert re.search(r"\d\.\d+", words)
            assert control.get_attribute("aria-valuetext") == words
        box, screen = slider.locator("img:visible").bounding_box(), page.viewport_size
        assert 0 <= box["x"] < box["x"] + box["width"] <= screen["width"]
        assert 0 <= box["y"] < box["y"] + box["height"] <= screen["height"]
        assert len(pictures) == n_frames > 2


def test_the_reference_links_every_estimator_to_its_source(visit):
    page = visit("chapters/library.html")
    for name in set(classif.__all__) - {"datasets", "laws", "metrics"}:
        assert page.locator(f"[id='classif.{name}'] .viewcode-link").count() == 1, name
    attributes = page.locator("dd strong").all_text_contents()
    assert "support_" in " ".join(attributes) and "coef" not in attributes
