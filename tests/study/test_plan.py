"""The plan, through its pages. The clock starts on Monday 1 March 2027, at 15:00 UTC."""

import re
from datetime import date, timedelta

import pytest
from icalendar import Calendar

from prunecv.catalogue.families import families
from prunecv.lessons import lessons
from prunecv.lessons.outline import chapters
from prunecv.study.plan.learner import taught_by
from tests.study.planning import finish_lesson, keys, next_step, save_plan, sit, todays, work
from tests.using import User, path_of, rows, together, value_of, words

pytestmark = pytest.mark.usefixtures("clock")

TODAY, SOON, EIGHT_WEEKS = date(2027, 3, 1), date(2027, 3, 6), date(2027, 4, 26)
FIRST, SECOND = (f"/lessons/{slug}" for slug in [*lessons()][:2])
EXERCISE = "/plan/exercise/read-tree"


def events(user):
    found = Calendar.from_ical(user.get("/plan/calendar.ics").data).walk("VEVENT")
    return {event.decoded("dtstart"): event for event in found}


def planned_lessons(user):
    text = " ".join(str(event["description"]) for event in events(user).values())
    return [int(number) for number in re.findall(r"Lesson (\d+)", text)]


@pytest.mark.both_databases
def test_a_beginner_is_told_what_to_do_today_and_the_list_holds_still(user, clock):
    listed = todays(save_plan(user, EIGHT_WEEKS))
    assert [*listed][:2] == [FIRST, EXERCISE]
    assert [*todays(user.get("/"))] == [*listed][:4]
    assert path_of(user.post(f"{FIRST}/done")).startswith("/practice/read-tree/")
    assert "Next in your plan" in words(user.get(FIRST))
    work(user, EXERCISE)
    assert todays(user.get("/plan")) == listed | {FIRST: "done", EXERCISE: "done"}
    assert {next_step(user.get(page)) for page in ("/", "/progress", "/review")} == {[*listed][2]}
    clock.advance(days=1)
    assert [*todays(user.get("/"))][:2] == [*listed][2:4]


def test_a_finished_day_says_so_and_offers_a_way_to_get_ahead(user):
    assert [*todays(save_plan(user, date(2027, 12, 1), (15,) * 7))] == [FIRST]
    finish_lesson(user, FIRST)
    home = user.get("/")
    assert "Today’s work is done" in words(home)
    assert "Start with lesson 1" not in words(home)
    assert next_step(home) == SECOND


@pytest.mark.both_databases
def test_signing_up_keeps_todays_list_with_its_ticks(user):
    save_plan(user, EIGHT_WEEKS)
    finish_lesson(user, FIRST)
    listed = todays(user.get("/plan"))
    user.sign_up("/sign-up", "Learner A")
    assert (todays(user.get("/plan")), listed[FIRST]) == (listed, "done")


def test_changing_the_plan_keeps_what_was_done_today_and_counts_its_time(user):
    save_plan(user, EIGHT_WEEKS)
    finish_lesson(user, FIRST)
    assert todays(save_plan(user, EIGHT_WEEKS, (25,) * 7))[FIRST] == "done"
    assert "Today: 10 minutes left" in words(user.get("/"))


@pytest.mark.parametrize(
    ("exam", "minutes", "advice"),
    [
        ("2027-02-28", 60, "in the past"),
        ("2072-01-01", 60, "Check the year"),
        ("20270", 60, "year, month and day"),
        ("", 60, "Exam date: this is needed"),
        (SOON, 0, "at least one day 15 minutes"),
        (SOON, -5, "Monday: it must be at least 0"),
        (SOON, 601, "at most 600"),
        (SOON, "an hour", "whole number"),
    ],
)
def test_a_refusal_says_why_keeps_the_form_and_stores_nothing(user, store, exam, minutes, advice):
    reply = save_plan(user, exam, (minutes,) * 7)
    assert (reply.status_code, advice in words(reply)) == (422, True)
    assert (value_of(reply, "exam_date"), value_of(reply, "sunday")) == (str(exam), str(minutes))
    assert rows(store, "people") == []


def test_the_past_and_today_are_the_learners_own(app, user, clock):
    """It is already Tuesday in Auckland, and stays Monday in Chicago for 15 hours."""
    assert save_plan(user, TODAY, zone="Pacific/Auckland").status_code == 422
    assert "Your exam is today" in words(save_plan(User(app), TODAY, zone="America/Chicago"))
    assert todays(save_plan(user, EIGHT_WEEKS, (60, 0, 60, 60, 60, 60, 60), zone="America/Chicago"))
    clock.advance(hours=14, minutes=59)
    assert todays(user.get("/"))
    clock.advance(minutes=2)
    assert "A day off" in words(user.get("/"))


def test_exam_day_is_free_and_afterwards_there_is_a_next_step(user, clock):
    save_plan(user, SOON)
    clock.advance(days=5)
    for page in map(user.get, ("/", "/plan", "/review", "/progress")):
        assert ("Your exam is today" in words(page), todays(page)) == (True, {})
    assert path_of(user.get("/plan/calendar.ics")) == "/plan"
    clock.advance(days=1)
    assert "has passed" in words(user.get("/plan"))
    assert next_step(user.get("/")) == FIRST


@pytest.mark.both_databases
def test_a_skipped_task_returns_tomorrow_unless_it_is_left_out(user, clock):
    save_plan(user, EIGHT_WEEKS)
    item = "lesson/reading-a-tree"
    assert todays(user.post("/plan/skip", item=item))[FIRST] == "skipped"
    assert next_step(user.get("/")) == EXERCISE
    clock.advance(days=1)
    assert todays(user.get("/plan"))[FIRST] == "to do"
    user.post("/plan/skip", item=item, how="for-good")
    clock.advance(days=1)
    assert planned_lessons(user) == [*range(2, len(lessons()) + 1)]
    user.post("/plan/skip", item=item, how="undo")
    assert 1 in planned_lessons(user)
    assert user.post("/plan/skip", item="lesson/none").status_code == 422


@pytest.mark.both_databases
def test_tabs_that_open_together_agree_and_are_charged_once(user, store, clock):
    save_plan(user, SOON)
    stored = rows(store, "people")[0].stored
    clock.advance(days=1)
    tabs = [user.other_tab() for _ in range(3)]
    lists = together(*(lambda tab=tab: todays(tab.get("/plan")) for tab in tabs))
    assert lists[0] == lists[1] == lists[2] != {}
    assert rows(store, "people")[0].stored == stored > 0


def test_too_little_time_is_said_and_the_heaviest_topic_comes_first(user):
    page = save_plan(user, SOON)
    assert "The time is too short" in words(page)
    assert next_step(page) == "/lessons/least-squares"
    assert "too short" not in words(save_plan(user, EIGHT_WEEKS))


def test_the_calendar_file_has_each_working_day_and_keeps_its_ids(user, clock):
    save_plan(user, EIGHT_WEEKS, (90, 90, 90, 90, 90, 210, 0))
    assert user.get("/plan/calendar.ics").mimetype == "text/calendar"
    first = events(user)
    days = [TODAY + timedelta(days=at) for at in range(56)]
    assert [*first] == [day for day in days if day.weekday() != 6]
    assert f"http://localhost{FIRST}" in first[TODAY]["description"]
    assert "Mock exam of 35 questions" in first[date(2027, 4, 24)]["summary"]
    assert planned_lessons(user) == [*range(1, len(lessons()) + 1)]
    clock.advance(days=1)
    assert [it["uid"] for it in events(user).values()] == [it["uid"] for it in first.values()][1:]


def test_a_distant_exam_gets_a_year_of_plan_a_quarter_at_a_time(user):
    page = save_plan(user, date(2030, 1, 1))
    assert ("In the coming year" in words(page), page.text.count("<time ")) == (True, 91)


def test_a_later_day_lists_its_tasks_and_any_other_leads_to_the_plan(user):
    save_plan(user, EIGHT_WEEKS)
    assert "Tue 2 Mar 2027" in words(day := user.get("/plan/days/2027-03-02"))
    assert "/plan/exercise/" in day.text
    for other in (TODAY, EIGHT_WEEKS, "never"):
        assert path_of(user.get(f"/plan/days/{other}")) == "/plan"


@pytest.mark.both_databases
def test_each_miss_of_a_mock_exam_is_planned_until_it_is_retried(user, store, clock):
    save_plan(user, EIGHT_WEEKS, (90,) * 7)
    for lesson in chapters()["glm"].lessons:
        finish_lesson(user, f"/lessons/{lesson.slug}")
    paper = user.post("/mock-exam", topics="glm", questions="6")
    missed = sit(user, store, paper, lambda family: not family.file.conceptual)
    addresses = {f"/plan/exercise/{slug}" for slug in missed}

    def listed():
        section = user.get("/plan").text.partition('id="missed"')[2].partition("</section>")[0]
        return set(re.findall(r"/plan/exercise/[\w-]+", section))

    assert listed() == addresses != set()
    assert f'href="#missed">{len(missed)} kind' in user.get("/plan").text
    clock.advance(days=1)
    assert {*[*todays(user.get("/plan"))][: len(missed)]} == addresses
    work(user, addresses.pop())
    assert listed() == addresses
    clock.advance(days=55)
    assert listed() == set()


def test_what_an_early_mock_exam_asked_is_planned_after_its_lesson(user, store, clock):
    """That holds for a lucky guess too, which would otherwise come back as a review."""
    save_plan(user, EIGHT_WEEKS, (90,) * 7)
    paper = user.post("/mock-exam", topics="glm", questions="6")
    missed = sit(user, store, paper, lambda family: family.file.conceptual)
    clock.advance(days=3)
    text = " ".join(str(event["description"]) for event in events(user).values())
    for lesson in chapters()["glm"].lessons:
        for slug in taught_by()[lesson.slug]:
            assert text.index(f"/lessons/{lesson.slug}") < text.index(f"/plan/exercise/{slug}")
    assert f'href="#missed">{len(missed)} kind' in user.get("/plan").text


@pytest.mark.parametrize(("exam", "practises"), [(date(2027, 3, 16), False), (EIGHT_WEEKS, True)])
def test_a_miss_does_not_wait_near_the_exam_or_if_it_had_been_practised(
    user, store, clock, exam, practises
):
    for slug in taught_by()["reading-a-tree"] + taught_by()["growing-a-tree"] if practises else ():
        work(user, f"/plan/exercise/{slug}", rightly=False)
    clock.advance(minutes=1)
    save_plan(user, exam, (120,) * 7)
    missed = sit(user, store, user.post("/mock-exam", topics="trees", questions="2"), lambda _: 0)
    clock.advance(days=1)
    assert {*[*todays(user.get("/plan"))][:2]} == {f"/plan/exercise/{slug}" for slug in missed}


@pytest.mark.both_databases
@pytest.mark.parametrize("is_review", [False, True])
def test_an_exercise_is_resumed_and_not_ticked_until_each_part_has_an_answer(
    user, clock, is_review
):
    if is_review:
        work(user, EXERCISE, rightly=False)
        clock.advance(days=1)
    save_plan(user, EIGHT_WEEKS)
    page = "/practice/read-tree/884267852"
    first, _ = keys(families()["read-tree"].variant(884267852).exercise)
    user.post(page, [first])
    assert todays(user.get("/plan"))[EXERCISE] == "to do"
    resumed = user.get("/review/next" if is_review else EXERCISE)
    assert (path_of(resumed), "has a part left" in words(resumed)) == (page, True)
    user.post(page, [first, "987654"])
    assert todays(user.get("/plan"))[EXERCISE] == "done"
    assert path_of(user.get(EXERCISE)) != page


def test_statements_on_trees_do_not_wait_for_a_lesson_beyond_the_exam():
    assert "trees-statements" in taught_by()["growing-a-tree"]
    assert "claim-frequency" not in taught_by()


def test_placement_drops_what_is_known_and_brings_a_weak_topic_forward(user, store):
    save_plan(user, EIGHT_WEEKS)
    paper = user.post("/plan/placement")
    assert "placement test is under way" in words(user.get("/"))
    assert path_of(user.post("/plan/placement")) == path_of(paper)
    sit(user, store, paper, lambda family: family.chapter != "time-series")
    assert "/lessons/random-walks" in todays(user.get("/plan"))
    weak = [each.number for each in lessons().values() if each.chapter == "time-series"]
    assert planned_lessons(user)[: len(weak)] == weak
    assert len(planned_lessons(user)) < len(lessons()) / 2


def test_a_beginner_who_fails_the_placement_test_still_starts_at_the_start(user, store, clock):
    sit(user, store, user.post("/plan/placement"), lambda _: False)
    clock.advance(days=2)
    assert next_step(user.get("/")) == FIRST
    assert next_step(save_plan(user, EIGHT_WEEKS)) == FIRST


def test_without_a_date_the_lessons_come_in_order(user):
    work(user, "/plan/exercise/pooled-error")
    for slug in [*lessons()][:3]:
        assert next_step(user.get("/")) == f"/lessons/{slug}"
        finish_lesson(user, f"/lessons/{slug}")


def test_someone_who_starts_in_the_middle_goes_on_from_there(user):
    finish_lesson(user, "/lessons/least-squares")
    assert next_step(user.get("/")) == "/lessons/tests-and-intervals"


def test_the_home_page_resumes_a_set(user):
    user.get("/practice/sets/choosing-a-tree/3/2")
    user.post("/practice/sets/choosing-a-tree/3/2", act="solution")
    assert re.search(r'/practice/sets/choosing-a-tree/3/\d">Resume the set', user.get("/").text)


def test_the_home_page_coaches_only_those_who_study(course):
    assert 'id="today"' not in course.teacher.get("/").text
    assert next_step(course.teacher.get("/plan")) == FIRST


def test_dropping_the_date_keeps_the_minutes(user):
    save_plan(user, SOON, (45,) * 7)
    page = user.post("/plan", act="drop")
    assert (value_of(page, "exam_date"), value_of(page, "friday")) == ("", "45")
    assert next_step(page) == FIRST
