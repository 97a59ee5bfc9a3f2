from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest
from flask import Flask

from prunecv import paths
from prunecv.catalogue.sets import read_problem
from prunecv.classroom import drawing_ahead, problems, upkeep
from prunecv.classroom.record import editing
from prunecv.store import tables
from prunecv.store.backup import back_up, restore
from prunecv.store.database import add, change, put
from prunecv.web import create_app, pages, sheets
from prunecv.web.papers import stamp_of
from tests.browser.harness import until
from tests.databases import statements_run
from tests.store.filling import contents
from tests.using import DRAWN, JSON, User, pooled_rate, rows, together, value_of, words

OPENS = {"kind": "test", "opens_at": "2027-03-01T09:30", "due_at": "2027-03-01T11:00"}
pages.set_up(BARE := Flask("bare", template_folder=paths.TEMPLATES))
BARE.add_template_filter(stamp_of, "stamp")
TEMPLATES = BARE.jinja_env


@pytest.fixture(autouse=True)
def _no_background(monkeypatch):
    """These tests say when to draw."""
    monkeypatch.setattr(upkeep, "_TICK_SECONDS", 3_600)


@pytest.fixture
def drawn(monkeypatch):
    """The seed of every question that has been drawn so far."""
    seeds, usual = [], problems.variant

    def variant(row, start):
        seeds.append((made := usual(row, start)).seed)
        return made

    monkeypatch.setattr(problems, "variant", variant)
    return seeds


@pytest.fixture
def students(course):
    return [course.student(f"Student {letter}") for letter in "ABC"]


@pytest.fixture
def test(course, students):
    """It is 09:00, and the test opens at 09:30."""
    return course.assign(DRAWN, **OPENS)


def draw_ahead(store):
    while drawing_ahead.replenish(store, partial(sheets.blank, TEMPLATES)):
        pass


def edit_problem(test, family):
    (teacher,) = rows(test.course.store, "people", role="instructor")
    with editing(test.course.store, test.course.id, teacher) as edit:
        (row,) = problems.of(edit.connection, test.id)
        problems.update(edit, row, read_problem({"family": family}))


def asked(store, column="seed"):
    return [getattr(row, column) for row in rows(store, "attempts")]


@pytest.mark.both_databases
def test_students_who_start_together_each_take_a_question_of_their_own(
    test, students, store, clock, drawn
):
    draw_ahead(store)
    ahead = sorted(drawn)
    clock.advance(minutes=30)
    papers = together(*(lambda each=each: test.start(each) for each in students))
    draw_ahead(store)
    assert (len(set(ahead)), sorted(asked(store)), sorted(drawn)) == (3, ahead, ahead)
    rate = pooled_rate(words(students[0].get(f"{papers[0]}/1")))
    students[0].post(f"{papers[0]}/1", [rate], headers=JSON)
    assert [answer.outcome for answer in rows(store, "answers")] == ["correct"]


@pytest.mark.both_databases
def test_drawing_ahead_stores_nothing_and_starts_no_clock(test, students, store, clock, drawn):
    before = contents(store)
    draw_ahead(store)
    assert (len(drawn), contents(store)) == (3, before)
    assert (students[0].post(test.work).status_code, rows(store, "papers")) == (422, [])
    clock.advance(minutes=45)
    assert test.grade(students[0]) == "not started"
    assert students[0].get(f"{test.start(students[0])}/clock").json["seconds_left"] == 50 * 60


def test_a_student_who_knocks_early_uses_up_no_question(test, students, store, drawn):
    draw_ahead(store)
    for _ in range(5):
        students[0].post(test.work)
    draw_ahead(store)
    assert len(drawn) == 3


@pytest.mark.parametrize("draws_again", [False, True])
def test_an_edit_after_the_drawing_is_what_is_asked(test, students, store, clock, draws_again):
    draw_ahead(store)
    edit_problem(test, "one-se-rule")
    if draws_again:
        draw_ahead(store)
    clock.advance(minutes=30)
    test.start(students[0])
    assert asked(store, "family") == ["one-se-rule"]


def test_five_choices_chosen_after_the_drawing_are_offered(test, students, store, clock):
    draw_ahead(store)
    test.change(five_choices="1")
    clock.advance(minutes=30)
    assert students[0].post(test.work).text.count('type="radio"') == 5


def test_a_late_joiner_and_a_student_with_an_extension_get_papers(
    course, test, students, store, clock
):
    draw_ahead(store)
    clock.advance(minutes=30)
    for student in (*students[1:], course.student("Student D"), course.student("Student E")):
        test.start(student)
    clock.advance(hours=3)
    draw_ahead(store)
    course.teacher.post(test.about(students[0]), act="extend", due_at="2027-03-01T18:00")
    assert students[0].get(f"{test.start(students[0])}/clock").json["seconds_left"] == 50 * 60
    assert len(set(asked(store))) == 5


@pytest.mark.parametrize(
    "terms",
    [
        {"kind": "homework"},
        {"publish": False},
        {"opens_at": "2027-03-01T10:01"},
        {"opens_at": "2027-03-01T07:00", "due_at": "2027-03-01T09:10"},
    ],
)
def test_only_a_published_test_that_is_open_or_within_an_hour_of_it_is_drawn(
    course, students, store, clock, drawn, terms
):
    course.assign(DRAWN, **OPENS | terms)
    drawn.clear()
    if "due_at" in terms:
        clock.advance(minutes=11)
    draw_ahead(store)
    assert drawn == []


@pytest.mark.both_databases
def test_one_is_drawn_for_each_student_who_can_still_start(test, students, store, clock, drawn):
    clock.advance(minutes=30)
    test.start(students[0])
    with store.write() as connection:
        change(connection, tables.students, students[1].line, removed=True)
    draw_ahead(store)
    assert len(drawn) == 2


@pytest.mark.both_databases
def test_a_test_for_some_students_is_drawn_for_them_alone(test, students, store, drawn):
    with store.write() as connection:
        change(connection, tables.assignments, test.id, for_some=True)
        put(connection, tables.audiences, assignment_id=test.id, student_id=students[1].line)
    draw_ahead(store)
    assert len(drawn) == 1


@pytest.mark.parametrize(("table", "left"), [(tables.students, 2), (tables.classes, 0)])
def test_what_was_drawn_for_a_deleted_student_or_class_is_dropped(test, store, drawn, table, left):
    (problem,), (assignment,) = rows(store, "problems"), rows(store, "assignments")
    draw_ahead(store)
    ahead = set(drawn)
    with store.write() as connection:
        connection.execute(table.delete().filter_by(id=1))
    draw_ahead(store)
    source = drawing_ahead.source_of(problem, assignment)
    taken = {it.seed for _ in range(3) if (it := drawing_ahead.take(store, source))}
    assert len(taken & ahead) == len(taken) == left


def test_after_a_restore_the_restored_problem_is_asked(test, students, store, settings, clock):
    back_up(settings, file := settings.data_dir / "backup.zip")
    edit_problem(test, "one-se-rule")
    draw_ahead(store)
    restore(settings, file, replace=True)
    clock.advance(minutes=30)
    test.start(students[0])
    assert asked(store, "family") == ["pooled-error"]


@pytest.mark.both_databases
def test_two_servers_give_one_student_one_paper(test, students, store, settings, clock, drawn):
    other = create_app(settings, clock=clock, has_slow_lane=False)
    with closing(other.extensions["store"]) as its_store:
        draw_ahead(store)
        draw_ahead(its_store)
        clock.advance(minutes=30)
        (elsewhere := User(other)).sign_in("student.a")
        papers = together(lambda: test.start(students[0]), lambda: test.start(elsewhere))
    assert (papers[0], len(asked(store)), len(set(drawn))) == (papers[1], 1, 6)


def test_short_of_memory_it_draws_fewer_and_everyone_still_starts(
    test, students, store, clock, drawn, monkeypatch
):
    monkeypatch.setattr(drawing_ahead, "MOST_BYTES", 100)
    draw_ahead(store)
    assert len(drawn) == 1
    clock.advance(minutes=30)
    assert len({test.start(each) for each in students}) == 3


def test_a_problem_that_cannot_be_drawn_is_given_up_and_the_others_are_drawn(
    course, test, store, drawn, caplog
):
    with store.write() as connection:
        broken = {"position": 2, "title": "Gone", "points": 1, "entry": '{"family": "gone"}'}
        add(connection, tables.problems, assignment_id=test.id, **broken)
    draw_ahead(store)
    assert (len(drawn), caplog.text.count("not drawn ahead")) == (3, 3)


def test_a_server_draws_ahead_by_itself(test, settings, clock, drawn, monkeypatch):
    monkeypatch.setattr(upkeep, "_TICK_SECONDS", 0.01)
    with closing(create_app(settings, clock=clock, has_slow_lane=False).extensions["store"]):
        until(lambda: len(drawn) == 3)


def test_a_question_typeset_ahead_looks_as_it_does_on_a_reload(test, students, store, clock):
    draw_ahead(store)
    clock.advance(minutes=30)
    page = students[0].post(test.work, follow=False).location
    assert len(drawing_ahead._TAKEN[store]) == 1
    first, again = (students[0].get(page).text.partition("<h1")[2] for _ in range(2))
    assert (first, drawing_ahead._TAKEN[store]) == (again, {})


def test_a_form_typeset_ahead_is_not_given_for_other_parts_under_the_same_prompt(test, store):
    (problem,), (assignment,) = rows(store, "problems"), rows(store, "assignments")
    draw_ahead(store)
    source = drawing_ahead.source_of(problem, assignment)
    first, second, third = (drawing_ahead.take(store, source) for _ in range(3))
    altered = replace(first.frozen, parts=second.frozen.parts)
    assert drawing_ahead.typeset_ahead(store, altered, first.choice_seed) is None
    typeset_now = sheets.blank(TEMPLATES, third.frozen, third.choice_seed)
    assert drawing_ahead.typeset_ahead(store, third.frozen, third.choice_seed) == typeset_now


def test_an_answer_saved_before_the_page_is_first_shown_is_on_it(test, students, store, clock):
    draw_ahead(store)
    clock.advance(minutes=30)
    page = students[0].post(test.work, follow=False).location
    students[0].post(page, ["0.4321"], headers=JSON)
    assert value_of(students[0].get(page), "part-1") == "0.4321"


def test_opening_a_test_that_was_drawn_ahead_takes_ten_statements(test, students, store, clock):
    draw_ahead(store)
    clock.advance(minutes=30)
    with statements_run(store) as made:
        page = students[0].get(students[0].post(test.work, follow=False).location)
    assert ("Question 1 of 1" in page.text, page.headers["Cache-Control"]) == (True, "no-store")
    assert len(made) == 10, made
