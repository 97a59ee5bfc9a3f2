"""The whole journey, between a real server on 127.0.0.1 and an LMS on localhost."""

import re
from dataclasses import replace
from urllib.parse import urlencode

import pytest
import requests
from playwright.sync_api import expect

from prunecv.cli import main
from tests.browser.harness import running_server, until
from tests.browser.test_accessibility import check
from tests.lti.peer import INSTRUCTOR, MOODLE, Visit, running_lms

PHONE = {"color_scheme": "dark", "viewport": {"width": 360, "height": 800}}


@pytest.fixture
def lms(tmp_path):
    with running_server(tmp_path) as address, running_lms(None) as lms:
        lms.tool, lms.data_dir = address, str(tmp_path)
        lms.tool_keys = lambda: requests.get(f"{address}/lti/keys", timeout=30).json()
        yield lms


def framing(page, address):
    """The frame of an LMS's page, in a browser that blocks third-party cookies."""
    controls = ("enableThirdPartyCookieRestriction", "disableThirdPartyCookieMetadata")
    controls += ("disableThirdPartyCookieHeuristics",)
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.setCookieControls", dict.fromkeys(controls, True))
    page.goto(address)
    return page.frame_locator("iframe")


def window_from(page, lms, visit):
    frame = framing(page, lms.page_url(visit))
    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="Open prunecv in a new window").click()
    return opened.value


def test_from_registration_to_a_grade_in_the_lms(lms, new_page, capsys):
    teacher, student = new_page(), new_page(**PHONE)
    main(
        [
            "lti",
            "invite",
            "--site",
            lms.address,
            "--data-dir",
            lms.data_dir,
            "--public-url",
            lms.tool,
        ]
    )
    query = {"openid_configuration": f"{lms.address}/openid", "registration_token": "from-the-lms"}
    source = f"{capsys.readouterr().out.strip()}?{urlencode(query)}"
    frame = framing(teacher, lms.framing_url(source))
    expect(frame.get_by_role("heading")).to_have_text("prunecv is registered")
    expect(teacher).to_have_title("org.imsglobal.lti.close")

    lms.claims = MOODLE
    lms.enrol("instructor-a", INSTRUCTOR)
    for subject in ("student-a", "student-b", "student-c", "non-editing"):
        lms.enrol(subject)
    picker = window_from(teacher, lms, Visit("instructor-a", INSTRUCTOR, picking=True))
    picker.get_by_label("Problems").select_option("pooling-folds")
    picker.reload()
    check(picker)
    picker.get_by_label("Problems").select_option("pooling-folds")
    picker.get_by_label("Title").fill("Week 1")
    picker.get_by_role("button", name="Make it and add it").click(no_wait_after=True)
    expect(teacher.frame_locator("iframe").get_by_text("Added: Week 1")).to_be_visible()
    until(lambda: teacher.title() and picker.is_closed())

    visit = Visit("student-c", link=lms.links[0])
    work = window_from(student, lms, visit)
    expect(work.get_by_role("heading", name="Week 1")).to_be_visible()
    expect(student.frame_locator("iframe").get_by_text("open in another window")).to_be_visible()
    work.goto(f"{work.url}/1")
    work.locator("[name=part-1]").first.fill("0.999")
    work.keyboard.press("Enter")
    assert until(lms.grades).keys() == {"student-c"}

    student.goto(lms.login_url(Visit("non-editing", INSTRUCTOR, link=lms.links[0])))
    expect(student).to_have_url(re.compile("/results$"))

    status = window_from(teacher, lms, Visit("instructor-a", INSTRUCTOR))
    status.get_by_role("link", name="LMS", exact=True).click()
    expect(status.get_by_role("link", name="3 students")).to_be_visible()
    status.get_by_role("link", name="Week 1").click()
    expect(status.get_by_role("row", name="Student C")).to_contain_text("sent")
    check(status)
    status.get_by_role("button", name="Send them again").click()
    until(lambda: len(lms.scores) == 2)

    # A link that opens a window by itself is taken once, and a refusal says what to do.
    student.goto(login := lms.login_url(replace(visit, subject="student-a")))
    expect(student.get_by_role("heading", name="Week 1")).to_be_visible()
    student.goto(login)
    expect(student.get_by_role("heading")).to_have_text("Your LMS did not sign you in")
    check(student)
