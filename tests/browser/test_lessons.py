import re

import pytest
from playwright.sync_api import expect

from prunecv.lessons import lessons, references
from prunecv.questions.exam import as_exam
from tests.browser.test_accessibility import check, on_screens

POOLING = "/lessons/pooling-folds?seed=5"


def first_question():
    piece = next(each for each in lessons()["pooling-folds"].pieces if each.kind == "check")
    return as_exam(piece.variant(5, 0)).parts[0]


@on_screens(["", *(f"/{slug}" for slug in [*lessons(), *references()])])
def test_a_lesson_in_use_has_no_violation_and_fits_the_screen(viewer, slug):
    page = viewer
    page.goto(f"/lessons{slug}?seed=1")
    for dial in page.locator(".dial").all():
        dial.locator("input").press("End")
        expect(dial.locator(".readout")).to_have_text(dial.locator("input").get_attribute("max"))
    for question in page.locator(".question").all()[:1]:
        question.get_by_role("radio").first.check()
        question.get_by_role("button", name="Check").click()
        expect(question.locator("[data-outcome]")).to_be_visible()
        question.get_by_role("button", name="Show the solution").click()
        expect(question.get_by_text("The answer:")).to_be_focused()
        expect(question.locator("[data-outcome]")).to_be_visible()
    check(page)


def test_a_drag_outlives_the_swaps_and_is_announced(page):
    page.goto(POOLING)
    slider = page.get_by_label("Records in fold 3", exact=True)
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 2, middle)
    page.mouse.down()
    expect(page.locator(".readout")).to_have_text("10")
    page.mouse.move(box["x"] + box["width"], middle, steps=20)
    expect(page.locator(".readout")).to_have_text("120")
    page.mouse.up()
    expect(slider).to_be_focused()
    expect(page.locator("#announcer")).to_contain_text("75% of the records. Pooling prefers Tree B")


def test_a_check_is_marked_and_renewed_without_touching_the_others(page):
    page.goto(POOLING)
    first, second = page.locator(".question").all()[:2]
    second.get_by_role("radio").last.check()
    key = first.get_by_role("radio").nth(int(first_question().key))
    key.check()
    key.press("Enter")
    expect(first.locator("[data-outcome]")).to_have_attribute("data-outcome", "correct")
    expect(page.locator("#announcer")).to_contain_text("Correct")
    before = first.get_by_role("link", name="Work it in parts").get_attribute("href")
    first.get_by_role("button", name="New question").click()
    expect(first.get_by_role("link", name="Work it in parts")).not_to_have_attribute("href", before)
    expect(first.get_by_role("heading")).to_be_focused()
    expect(page.locator("[data-outcome]")).to_have_count(0)
    expect(second.get_by_role("radio").last).to_be_checked()
    renewed = first.get_by_role("link", name="Work it in parts").get_attribute("href")
    first.get_by_role("link", name="Work it in parts").click()
    page.go_back()
    expect(first.get_by_role("link", name="Work it in parts")).to_have_attribute("href", renewed)


def test_sliders_and_checks_work_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    page.goto(POOLING)
    page.get_by_label("Records in fold 3", exact=True).press("End")
    page.get_by_role("button", name="Update").click()
    expect(page.locator(".says")).to_contain_text("Pooling prefers Tree B")
    expect(page.locator(".says")).to_be_in_viewport()
    question = page.locator(".question").first
    question.get_by_role("radio").nth(int(first_question().key)).check()
    question.get_by_role("button", name="Check").click()
    expect(question.locator("[data-outcome]")).to_have_attribute("data-outcome", "correct")


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_formula_sheet_prints_on_one_page(page, paper):
    page.goto("/lessons/formula-sheet")
    page.evaluate("document.fonts.ready")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
