import re

from playwright.sync_api import expect

from tests.browser.test_accessibility import check


def test_a_visitor_makes_a_plan_and_follows_it_on_a_phone(new_page, site, clock):
    phone = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
    page = new_page(base_url=site, timezone_id="Pacific/Auckland", **phone)
    page.goto("/")
    page.get_by_role("link", name="Plan for your exam").click()
    page.get_by_label("Exam date").fill("2027-03-01")
    page.get_by_label("Tuesday").fill("75")
    page.get_by_role("button", name="Make my plan").click()
    expect(page.get_by_role("alert").first).to_contain_text("in the past")
    expect(page.get_by_label("Tuesday")).to_have_value("75")
    check(page)
    page.get_by_label("Exam date").fill("2027-04-27")
    page.get_by_role("button", name="Make my plan").dblclick()
    expect(page.get_by_text("in 56 days")).to_be_visible()

    page.goto("/")
    page.get_by_role("button", name=re.compile(r"Skip\s*: Lesson 1")).click()
    expect(page.get_by_text("Skipped for today")).to_be_in_viewport()
    check(page)
    page.get_by_role("link", name="Carry on with today’s work").click()
    page.get_by_role("button", name="Show the solution").click()
    expect(page.get_by_role("heading", name="Solution")).to_be_visible()
    page.get_by_role("link", name="Next in your plan").click()
    expect(page).to_have_url(re.compile("/practice/tree-or-line/"))
    page.go_back()
    page.go_back()
    expect(page.get_by_text("Skipped for today")).to_be_visible()
    expect(page.locator('.tasks [href$="/read-tree"]')).to_have_count(0)

    page.goto("/plan")
    expect(page.locator('[data-state="done"]')).to_have_count(1)
    check(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download for your calendar").click()
    assert download.value.suggested_filename == "prunecv-plan.ics"
    clock.advance(days=2)
    page.reload()
    expect(page.locator('[data-state="to do"]', has_text="Lesson 1")).to_be_visible()
    page.get_by_role("link", name="Readiness").first.click()
    expect(page.get_by_role("heading", name="Expected score")).to_be_visible()
    check(page)
