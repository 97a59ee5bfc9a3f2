"""The site as a newcomer meets it: one name for each thing, and a next step on every page."""

import re

import pytest

from prunecv.catalogue.calculators import CALCULATORS
from prunecv.catalogue.families import families, statement_pairs
from prunecv.lessons import lesson_for, lessons, references
from tests.study.planning import save_plan, sit
from tests.using import User, words

TOPICS = [
    "Basics of statistical learning",
    "Linear models",
    "Time series",
    "Decision trees",
    "Unsupervised learning",
]
STATEMENTS = families()["statements"]


def main_of(reply):
    return reply.text.partition("<main")[2].partition("</main>")[0]


def links(text):
    return {
        label: path for path, label in re.findall(r'<a [^>]*?href="([^"]+)"[^>]*>([^<]+)', text)
    }


def test_the_home_page_names_the_exam_and_has_a_first_step_for_each_kind_of_visitor(client):
    page = client.get("/")
    assert "Exam SRM" in re.search("<title>(.*)</title>", page.text)[1]
    assert "Exam SRM" in re.search("<h1>(.*)</h1>", page.text)[1]
    wanted = {
        "Plan for your exam": "/plan",
        "Start with lesson 1": "/lessons/reading-a-tree",
        "Set up a class": "/classes",
        "Join with its code": "/join",
        "Enter your folds": "/calculators/folds",
    }
    assert wanted.items() <= links(main_of(page)).items()


@pytest.mark.parametrize(
    "label", ["Lessons", "Practice", "Calculators", "Tree lab", "Search", "Classes", "Sign in"]
)
def test_the_menu_calls_a_page_what_its_heading_does(client, label):
    menu = links(client.get("/").text.partition("<main")[0])
    assert f"<h1>{label}</h1>" in client.get(menu[label]).text


@pytest.mark.parametrize("path", ["/", "/practice", "/mock-exam", "/calculators", "/search"])
def test_topics_come_in_the_order_of_the_syllabus(client, path):
    found = re.findall(rf"<(?:h2|h3|legend)>({'|'.join(TOPICS)})", client.get(path).text)
    assert found == TOPICS


def test_each_calculator_is_listed_once_and_ends_with_its_chapter(client):
    listed = re.findall(r'href="/calculators/([a-z-]+)"', client.get("/calculators").text)
    assert sorted(listed) == sorted(CALCULATORS)
    ending = client.get("/calculators/components").text.rpartition("</form>")[2]
    assert 'href="/chapters/unsupervised"' in ending


@pytest.mark.parametrize("slug", ["translations", "formula-sheet", "glm-formulas"])
def test_a_reference_page_ends_with_a_way_on(client, slug):
    assert slug in references()
    assert links(client.get(f"/lessons/{slug}").text.partition('aria-label="What next"')[2][:400])


@pytest.mark.parametrize("path", ["/review", "/flashcards", "/readiness", "/progress"])
def test_an_empty_page_says_what_to_do_and_shows_no_made_up_figure(client, path):
    page = client.get(path)
    assert re.search(r'class="(button )?primary"', main_of(page))
    assert "%" not in words(page)


def test_statements_lead_to_the_lesson_that_asks_about_their_subject(user):
    for chapter, pair, _ in statement_pairs().values():
        assert lesson_for("statements", pair.subject).chapter == chapter
    page = f"/practice/statements/{STATEMENTS.seed_for('glm-counts', 0)}"
    offered = links(main_of(user.get(page)))
    assert offered["Read the lesson"] == "/lessons/counts-and-exposure"
    assert "Generalised linear models" in offered
    (part,) = STATEMENTS.variant(int(page.rpartition("/")[2])).exercise.parts
    user.post(page, [part.options[part.key - 1]])
    assert links(main_of(user.get("/progress")))["Lesson"] == "/lessons/counts-and-exposure"


def test_statements_from_every_chapter_belong_to_no_lesson(client):
    page = client.get(f"/practice/statements/{STATEMENTS.seed_for('mixed', 0)}")
    assert ("Read the lesson" in page.text, "/chapters/" in page.text) == (False, False)
    assert not any("statements" in each.families for each in lessons().values())


def test_an_exam_question_says_when_its_working_goes_further(client):
    note = "may go beyond what was asked"
    assert note in client.post("/practice/slope-test/5/exam", data={"act": "solution"}).text
    assert note not in client.post("/practice/slope-test/5", data={"act": "solution"}).text


def test_a_placement_test_is_not_called_a_mock_exam_in_the_history(user, store):
    sit(user, store, user.post("/plan/placement"), lambda _: True)
    tags = re.findall(r'<span class="tag">([^<]+)', user.get("/progress").text)
    assert set(tags) == {"placement test"}


def test_a_visitors_report_in_another_browser_says_why_it_does_not_open(app, user, store):
    sit(user, store, user.post("/mock-exam", topics="glm", questions="1"), lambda _: True)
    assert "1 of 1 right" in words(user.get("/mock-exam/1"))
    assert "only in the browser where it was done" in words(User(app).get("/mock-exam/1"))


def test_a_visitors_plan_offers_an_account_and_comes_with_them(user, clock):
    link = links(main_of(save_plan(user, "2027-04-26")))["Create an account"]
    user.sign_up(link, "Learner A")
    page = words(user.get("/plan"))
    assert ("26 Apr 2027" in page, "tied to this browser" in page) == (True, False)
