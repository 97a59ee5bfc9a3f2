import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import check

CHAPTERS = [
    "Set a test set aside",
    "Grow a big tree",
    "Prune it",
    "Cross-validate",
    "Select",
    "Refit",
    "Is the tree any good?",
    "What does it rely on?",
    "Predict new records",
]
JOB = {"timeout": 60_000}


def walk_the_story(page):
    expect(page.locator(".chapters h2")).to_have_text(CHAPTERS, **JOB)
    selected = page.locator(".answer-card h2").inner_text()
    pruned = page.locator("#pruned")
    page.get_by_label("Slide α").press("End")
    expect(pruned.locator(".caption")).to_contain_text("up: 1 leaf")
    expect(pruned.locator(".diagram svg.leaf")).to_have_count(1)
    expect(pruned.locator(".partition rect")).to_have_count(1)
    expect(page.get_by_label("Slide α")).to_be_focused()
    page.get_by_label("or type it").fill("0")
    expect(pruned.locator(".caption")).to_contain_text("α from 0 to")
    expect(page.get_by_label("Slide α")).to_have_value("0")
    page.get_by_label("Look at fold").select_option(label="3")
    expect(page.get_by_role("img", name="The tree without fold 3")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="The selection as SVG").click()
    assert download.value.path().read_text().startswith("<?xml")
    page.get_by_role("link", name="Open the fold table in the calculator").click()
    expect(page.get_by_role("heading", name="Fold calculator")).to_be_visible()
    expect(page.locator(".answer-card h2")).to_have_text(selected)


def test_the_story_on_bundled_data(page):
    page.goto("/")
    page.get_by_role("navigation", name="Main").get_by_role("link", name="lab").click()
    page.get_by_role("link", name="Baseball salaries").click()
    walk_the_story(page)


@pytest.mark.parametrize("records", [120, 6000], ids=["at-once", "in-the-background"])
def test_the_story_on_uploaded_data(page, tmp_path, records):
    lines = [
        f"P{n};{n * 7 % 61},5;{n % 3};{n * 7 % 61 // 20 * 5 + n % 3 + n * 13 % 11}"
        for n in range(records)
    ]
    (tmp_path / "book.csv").write_text("\n".join(["policy;age;zone;cost", *lines]))
    page.goto("/lab")
    page.get_by_label("CSV or xlsx file").set_input_files(tmp_path / "book.csv")
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("“policy” looks like an ID")).to_be_visible(**JOB)
    check(page)
    page.get_by_label("Type of zone").select_option(label="Category")
    page.get_by_role("button", name="Run with these settings").click()
    walk_the_story(page)


def test_an_experiment_runs_and_a_grid_goes_to_its_calculator(page):
    page.goto("/lab")
    page.get_by_role("link", name="Groups").click()
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.locator(".answer-card")).to_contain_text("look better than it is", **JOB)
    check(page)
    page.get_by_role("link", name="Grid").click()
    page.get_by_role("button", name="Run", exact=True).click()
    selected = page.locator(".answer-card h2").inner_text(**JOB)
    page.get_by_role("link", name="Open these scores in the calculator").click()
    expect(page.get_by_role("heading", name="Score grid calculator")).to_be_visible()
    expect(page.locator(".answer-card h2")).to_have_text(selected)


def test_a_long_run_shows_its_progress_and_can_be_cancelled(page):
    page.goto("/lab/insurance/optimism?target=claim&folds=30&runs=200")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    check(page)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_label("Runs")).to_have_value("200")


def test_the_slider_works_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/lab/carseats")
    page.get_by_label("Slide α").press("End")
    page.locator("#prune").get_by_role("button", name="Show").click()
    expect(page.locator("#pruned .caption")).to_contain_text("up: 1 leaf")


def test_a_poisson_tree_is_judged_explained_and_used_on_new_records(page, tmp_path):
    page.goto("/lessons/claim-frequency")
    page.get_by_role("link", name="open the portfolio in the lab").click()
    expect(page.locator(".answer-card")).to_contain_text("With no split", **JOB)
    page.get_by_text("Competitors and surrogates of each split").click()
    expect(page.get_by_text("Surrogate: years_licensed")).to_be_visible()
    check(page)
    header = "driver_age,years_licensed,vehicle_group,area,annual_km"
    (tmp_path / "new.csv").write_text(f"{header}\n20,2,A,town,\n,2,A,island,\n")
    page.get_by_label("file of new records").set_input_files(tmp_path / "new.csv")
    page.get_by_role("button", name="Predict").click()
    expect(page.get_by_role("heading", name="Scored 2 records")).to_be_visible(**JOB)
    page.reload()
    check(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the predictions").click()
    _, young, without_age = download.value.path().read_text().splitlines()
    assert young.split(",")[-1] == without_age.split(",")[-1]
    page.get_by_role("link", name="Back to the tree").click()
    page.get_by_role("link", name="Compare it with other models").click()
    page.get_by_role("textbox", name="Trees in an ensemble").fill("10")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_role("rowheader", name="Poisson GLM")).to_be_visible(**JOB)
    check(page)
