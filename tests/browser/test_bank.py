import re

from playwright.sync_api import expect

from prunecv.web import create_app
from tests.bank.samples import file_of
from tests.browser.harness import become, in_this_process
from tests.browser.test_accessibility import check
from tests.using import outcomes, words


def test_a_lecturer_writes_assigns_and_learns_from_a_question(new_page, course, settings, clock):
    """The server here has its slow lane, so every draw crosses to the other process."""
    students = [course.student(f"Student {at}") for at in range(3)]
    homework = course.assign()
    app = create_app(settings, clock=clock)
    with in_this_process(app) as site:
        page = new_page(viewport={"width": 1280, "height": 900})
        become(page, course.teacher, site)
        page.goto(f"{site}/questions?to={homework.id}")
        write(page)
        page.get_by_role("button", name="Add to the assignment").click()
        expect(page.get_by_text("Added “Mean claim”")).to_be_visible()

        for student in students:
            asked = words(student.get(f"{homework.work}/2"))
            n, total = map(int, re.search(r"(\d+) claims come to (\d+)", asked).groups())
            assert outcomes(student.post(f"{homework.work}/2", [f"{total}/{n - 1}"])) == ["wrong"]
        page.set_viewport_size({"width": 360, "height": 800})
        page.emulate_media(color_scheme="dark")
        page.goto(f"{site}{homework.problem(2)}/mistakes")
        page.get_by_role("button", name="Try it").first.click()
        expect(page.get_by_text("It explains 3 of 3 answers")).to_be_visible()
        check(page)
        page.get_by_label("Its name").fill("Lost a degree")
        page.get_by_label("What the student is told").fill("Every claim counts.")
        page.get_by_role("button", name="Name the mistake").click()
        expect(page.get_by_text("now explains 3 stored answers")).to_be_visible()
        page.goto(f"{site}/questions/1/edit")
        expect(page.get_by_label("Its formula")).to_have_value(re.compile("n - 1"))
        check(page)
    app.extensions["store"].close()


def test_cancelling_the_editor_asks_once_and_leaves_no_draft(new_page, site, course):
    page = new_page(base_url=site)
    become(page, course.teacher, site)
    page.goto("/questions/new")
    page.locator("#title").fill("Half a thought")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("link", name="Cancel").click()
    expect(page.locator("#title")).to_have_value("Half a thought")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("link", name="Cancel").click()
    page.get_by_role("link", name="Write a question").click()
    page.wait_for_load_state()
    expect(page.locator("#title")).to_have_value("")
    expect(page.get_by_role("button", name="Bring it back")).to_be_hidden()


def write(page):
    def fill(**fields):
        for name, text in fields.items():
            page.locator(f'[id="{name.replace("_", ".")}"]').fill(text)

    def press(name):
        with page.expect_navigation():
            page.get_by_role("button", name=name).click()

    preview = page.locator("#preview")
    page.get_by_role("link", name="Write a question").click()
    fill(title="Mean claim", prompt="<<n>> claims come to <<total>>.")
    fill(given_1_name="n", given_1_formula="between(11, 60)")
    fill(given_2_name="total", given_2_formula="between(1000, 9000)")
    expect(preview).to_contain_text(re.compile(r"\d+ claims come to \d+"))
    fill(part_1_asks="What is the mean?", part_1_answer="total / m", part_1_name="average")
    expect(page.locator('[id="part.1.answer"]')).to_have_attribute("aria-invalid", "true")
    fill(part_1_answer="total / n", part_1_wrong_1_answer="total")
    expect(preview).to_contain_text("Key:")
    before = preview.inner_text()
    page.get_by_role("button", name="Draw other numbers").click()
    expect(preview).not_to_have_text(before, use_inner_text=True)

    press("Add a number part")
    expect(page.locator('[id="part.2.asks"]')).to_be_focused()
    fill(part_2_asks="What would 100 claims cost?", part_2_answer="100 * average")
    press("Add a choice part")
    fill(
        part_3_asks="Is the mean above 100?",
        part_3_choices_1_text="Yes",
        part_3_choices_2_text="No",
    )
    page.get_by_label("depends on the numbers").check()
    fill(part_3_answer="'Yes' if average > 100 else 'No'")
    press("Add a file to hand in")
    fill(part_4_asks="Hand in your script.", part_4_rubric_1_line="It runs")
    page.get_by_label("An R script").check()
    page.get_by_text("Add an image").click()
    file = {"name": "plot.png", "mimeType": "image/png", "buffer": file_of("PNG")}
    page.get_by_label("Image file").set_input_files(file)
    page.get_by_label("What the image shows").fill("A red box")
    press("Add the image")
    expect(page.get_by_alt_text("A red box")).to_have_js_property("naturalWidth", 40)
    check(page)

    fill(part_2_asks="What would a hundred claims cost?")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("link", name="Lessons").click()
    for come_back in (page.go_back, page.reload, page.go_back):
        come_back()
        check(page)
        press("Bring it back")
        expect(page.locator('[id="part.2.asks"]')).to_have_value(re.compile("a hundred"))
        expect(page.get_by_alt_text("A red box")).to_be_visible()

    press("Edit as TOML")
    expect(page.locator("#source")).to_have_value(re.compile(r'answer = "100 \* average"'))
    check(page)
    press("Edit in the form")
    press("Try 200 draws and save")
    expect(page.get_by_role("heading", name="It worked in 200 trial draws")).to_be_visible()
    assert page.evaluate("sessionStorage.getItem('question:/questions/new')") is None
    check(page)
