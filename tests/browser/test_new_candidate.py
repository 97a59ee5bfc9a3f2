import re

from playwright.sync_api import expect

from tests.browser.test_accessibility import check
from tests.using import PASSWORD

PHONE = {"viewport": {"width": 360, "height": 740}}


def test_the_menu_fits_two_rows_on_the_narrowest_phone(new_page):
    page = new_page(viewport={"width": 320, "height": 640})
    page.goto("/mock-exam")
    page.evaluate("document.fonts.ready")
    tops = "links => new Set(links.map((each) => each.getBoundingClientRect().top)).size"
    for menu in ("Main", "My study"):
        assert page.get_by_role("navigation", name=menu).get_by_role("link").evaluate_all(tops) == 2
    check(page)


def test_a_half_done_exercise_waits_through_a_lost_connection_and_a_sign_up(new_page, site, clock):
    page = new_page(base_url=site, color_scheme="dark", **PHONE)
    page.goto("/")
    expect(page.get_by_role("link", name="Set up a class")).to_be_in_viewport()
    page.get_by_role("link", name="Plan for your exam").click()
    page.get_by_label("Exam date").fill("2027-04-26")
    page.get_by_role("button", name="Make my plan").click()
    page.get_by_role("link", name="Start today’s work").click()
    page.get_by_role("button", name="Mark as done and go on").click()
    expect(page.get_by_role("heading", name="Read a tree")).to_be_visible()

    # The plan draws at random, and this one has two typed parts.
    page.goto("/practice/read-tree/884267852?next=/plan/next")
    exercise = page.url.removeprefix(site)
    page.locator("#part-1").fill("1")
    page.context.set_offline(True)
    page.get_by_role("button", name="Check part 1").click()
    expect(page.locator("#failure")).to_contain_text("still here")
    page.context.set_offline(False)
    page.get_by_role("button", name="Check part 1").dblclick()
    expect(page.get_by_text("Saved to")).to_be_visible()
    page.get_by_role("link", name="Next in your plan").click()
    expect(page.get_by_text("has a part left")).to_be_in_viewport()
    expect(page.locator("#part-1")).to_have_value("1")
    check(page)

    page.get_by_role("link", name="My study").click()
    page.get_by_role("link", name="Create an account").click()
    page.get_by_label("Username").fill("learner")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create my account").click()
    page.get_by_role("link", name="I have kept it").click()
    expect(page.get_by_role("heading", name="Your plan")).to_be_visible()

    other = new_page(base_url=site, **PHONE)
    other.goto("/sign-in")
    other.get_by_label("Username").fill("learner")
    other.get_by_label("Password").fill(PASSWORD)
    other.get_by_role("button", name="Sign in").click()
    other.get_by_role("link", name="Carry on with today’s work").click()
    expect(other).to_have_url(site + exercise)
    other.locator("#part-2").fill("2")
    other.get_by_role("button", name="Check part 2").click()
    expect(other.locator(".verdict")).to_have_count(2)
    other.get_by_role("link", name="Next in your plan").click()
    expect(other).to_have_url(re.compile("/practice/tree-or-line/"))
    page.reload()
    expect(page.locator('[data-state="done"]')).to_have_count(2)
