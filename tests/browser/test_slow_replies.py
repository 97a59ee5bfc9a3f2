"""Typing and pressing while a reply is on its way."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

FOLDS = "/calculators/folds"


@contextmanager
def reply_held(page, send):
    """The reply to what `send` does arrives only when the block ends."""
    held = []
    # Only the page's own address: a font or the icon may still be loading.
    page.route(page.url.partition("?")[0], lambda route: held.append(route), times=1)
    send()
    while not held:
        page.wait_for_timeout(20)
    yield
    held[0].continue_()


def test_a_cell_typed_during_an_edit_is_kept(page):
    page.goto(FOLDS)
    cell = page.get_by_label("2, fold 1")
    with reply_held(page, page.get_by_role("button", name="Add a candidate").click):
        cell.fill("11")
    expect(page.locator(".grid input")).to_have_count(24)
    expect(cell).to_have_value("11")
    expect(cell).to_be_focused()


def test_an_answer_typed_during_an_update_is_kept_and_outlives_a_reload(page):
    page.goto(FOLDS + "?try=1")
    with reply_held(page, lambda: page.get_by_label("2, fold 1").fill("5")):
        page.locator("#part-1").press_sequentially("0.2")
    page.wait_for_url("**2,5,9,12**")
    page.keyboard.type("6")
    expect(page.locator("#part-1")).to_have_value("0.26")
    page.reload()
    expect(page.locator("#part-1")).to_have_value("0.26")


def test_buttons_pressed_in_a_row_all_take_effect(page):
    page.goto(FOLDS)
    add = page.get_by_role("button", name="Add a candidate")
    with reply_held(page, add.click):
        add.click()
        page.get_by_role("button", name="Add a fold").click()
    expect(page.locator(".grid input")).to_have_count(7 * 5)
    page.goto("/practice/pooled-vs-mean/3")
    with reply_held(page, page.get_by_role("button", name="Hint").click):
        page.get_by_role("button", name="Show the solution").click()
    expect(page.get_by_role("heading", name="Solution")).to_be_visible()


def test_a_verdict_is_not_shown_under_a_later_answer(page):
    page.goto("/practice/pooled-vs-mean/3")
    page.locator("#part-1").fill("0.2")
    with reply_held(page, page.get_by_role("button", name="Check all parts").click):
        page.locator("#part-1").fill("0.9")
    expect(page.locator("#verdict-2 [data-outcome]")).to_be_visible()
    expect(page.locator("#verdict-1 [data-outcome]")).to_have_count(0)


def test_a_table_too_long_for_a_link_outlives_a_reload(page):
    page.goto(FOLDS + "?view=text")
    lines = ["leaves" + ",f" * 20, "size" + ",500" * 20]
    lines += [f"{size}" + f",{200 - size}" * 20 for size in range(1, 61)]
    page.locator("#table").fill("\n".join(lines))
    expect(page.locator(".answer-card h2")).to_have_text("Selected: 60 leaves")
    page.reload()
    expect(page.locator(".answer-card h2")).to_have_text("Selected: 60 leaves")


@pytest.mark.parametrize(
    ("path", "slider", "result"),
    [
        ("/calculators/subtrees", "#slider", ".answer-card h2"),
        ("/lab/carseats", "#stop", "#pruned .caption"),
    ],
)
def test_a_flicked_slider_gives_the_result_for_where_it_stops(page, path, slider, result):
    page.goto(path)
    page.locator(slider).evaluate("""slider => {
        for (const value of [0, slider.max]) {
            slider.value = value;
            slider.dispatchEvent(new Event("input", { bubbles: true }));
        }
    }""")
    expect(page.locator(result)).to_contain_text(": 1 leaf")
