import pytest
from playwright.sync_api import expect

from tests.browser.harness import until


@pytest.mark.parametrize("scripts", [True, False])
def test_a_learner_errs_takes_a_hint_and_gets_it_right(new_page, scripts):
    page = new_page(java_script_enabled=scripts)
    page.goto("/practice/sets/choosing-a-tree/3/1")
    page.get_by_role("link", name="Next problem").click()
    rows = page.locator(".sheet tbody tr")
    sizes, errors = (
        [int(x) for x in rows.nth(at).locator("td").all_inner_texts()] for at in (0, 1)
    )
    field = page.get_by_label("What is the pooled error rate")
    mean = sum(count / size for count, size in zip(errors, sizes, strict=True)) / len(sizes)
    field.fill(f"{mean:.4f}")
    page.get_by_role("button", name="Check part 1").click()
    expect(page.locator("[data-outcome]")).to_contain_text(["averaged the fold rates"])
    page.get_by_role("button", name="Hint").click()
    expect(page.get_by_role("heading", name="Add up the folds")).to_be_focused()
    expect(field).to_have_value(f"{mean:.4f}")
    expect(page.locator("[data-outcome=mistake]")).to_be_visible()
    field.fill(f"{sum(errors)}/{sum(sizes)}")
    field.press("Enter")
    expect(page.locator("#verdict-1 [data-outcome=correct]")).to_be_visible()
    page.get_by_role("button", name="Show the solution").click()
    expect(page.get_by_text("The mistake to avoid")).to_be_visible()
    page.get_by_role("link", name="Open in the calculator").click()
    expect(page.get_by_label("size, fold 1")).to_have_value(str(sizes[0]))


def test_answers_outlive_a_reload_and_a_verdict_goes_when_its_answer_changes(page):
    page.goto("/practice/choose-size/2")
    page.get_by_role("radio").first.check()
    page.locator("#part-3").fill("12345")
    page.get_by_role("button", name="Check all parts").click()
    expect(page.locator("[data-outcome]")).to_have_count(3)
    expect(page.locator("#announcer")).to_contain_text("Part 3. Not yet")
    page.get_by_role("link", name="Take a hint").click()
    expect(page.get_by_role("heading", name="Hints")).to_be_visible()
    page.locator("#part-3").fill("54321")
    expect(page.locator("#verdict-3 [data-outcome]")).to_have_count(0)
    page.reload()
    expect(page.locator("#part-3")).to_have_value("54321")
    expect(page.get_by_role("radio").first).to_be_checked()


@pytest.mark.parametrize(
    ("path", "onward"),
    [
        ("/practice/sets/choosing-a-tree/3/2", "Next problem"),
        ("/practice/pooled-error/3", "Another like it"),
        ("/review/drill/pooled-error/mean-of-rates", "Another drill"),
    ],
)
def test_unchecked_text_survives_next_and_back(page, path, onward):
    page.goto(path)
    page.locator("#part-1").fill("0.1")
    page.get_by_role("button", name="Check part 1").click()
    expect(page.get_by_text("Saved to")).to_be_visible()
    page.locator("#part-1").fill("0.4321")
    page.locator("#part-2").fill("77")
    left = page.url
    page.get_by_role("link", name=onward).click()
    page.wait_for_url(lambda url: url != left)
    page.go_back()
    expect(page.locator("#part-1")).to_have_value("0.4321")
    expect(page.locator("#part-2")).to_have_value("77")


def test_opening_the_calculator_is_seeing_the_solution(page):
    page.goto("/practice/pooled-error/3")
    with page.expect_request(lambda request: request.method == "POST"):
        page.get_by_role("link", name="Open in the calculator").click()
    until(lambda: page.goto("/progress") and page.get_by_text("Solution seen first").count())
