from playwright.sync_api import expect

from prunecv.classroom.accounts import setup_link
from tests.browser.test_accessibility import check
from tests.browser.test_classroom import follow, press, sign_up


def test_a_lecturer_goes_from_an_empty_server_to_a_shortened_test(new_page, site, store, clock):
    teacher = new_page(base_url=site)
    student = new_page(base_url=site, color_scheme="dark", viewport={"width": 360, "height": 800})
    sign_up(teacher, setup_link(store), "Instructor A")
    teacher.get_by_label("Title").fill("Exam SRM")
    teacher.get_by_label("Time zone").select_option("America/Chicago")
    press(teacher, "Create the class")
    sign_up(student, teacher.get_by_label("Link for your students").input_value(), "Ann")
    expect(student.get_by_text("Nothing is assigned yet")).to_be_visible()

    # Today is in week 7, and the weeks that have closed are not ticked.
    teacher.get_by_label("First day of term").fill("2027-01-18")
    press(teacher, "Make 14 weeks of drafts")
    teacher.get_by_text("Publish several drafts at once").click()
    check(teacher)
    teacher.get_by_role("button", name="Publish those that are ticked").dblclick()
    expect(teacher.get_by_text("Published 8 assignments")).to_be_visible()
    follow(teacher, "Week 7: Midterm test")
    press(teacher, "Admit this student")

    student.reload()
    follow(student, "Week 7: Midterm test")
    press(student, "Start the test")
    expect(student.get_by_role("heading", name="Question 1 of 10")).to_be_visible()
    follow(teacher, "Times and rules")
    teacher.get_by_label("Due", exact=True).fill("2027-03-01T09:20")
    press(teacher, "Save")
    expect(teacher.get_by_text("until Mon 1 Mar 2027, 10:00")).to_be_visible()
    check(teacher)
    press(teacher, "Shorten the running clocks")
    expect(teacher.get_by_text("Shortened 1 running clock")).to_be_visible()
    student.reload()
    expect(student.locator("#clock")).to_contain_text("19:")

    follow(teacher, "Print, or export to an LMS")
    expect(teacher.get_by_text("10 problems and 10 points")).to_be_visible()
    check(teacher)
    teacher.go_back()
    teacher.set_viewport_size({"width": 360, "height": 800})
    for tab in ("Results", "Gradebook"):
        follow(teacher, tab)
        expect(teacher.get_by_role("link", name="Ann", exact=True)).to_be_visible()
        check(teacher)
