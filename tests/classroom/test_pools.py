"""Pools, and shuffled questions and choices. Problem n asks for n + n, and is worth 2."""

import html
import re
from collections import Counter
from functools import partial
from types import SimpleNamespace

import pytest
from sqlalchemy import event

from prunecv.classroom import drawing_ahead, pools, problems, shuffling, upkeep
from prunecv.questions.model import ChoicePart, SeveralPart
from prunecv.web import sheets
from tests.using import DRAWN, JSON, Course, rows, words

SUMS = "".join(
    f"[[problem]]\npoints = 2\n[problem.question]\n"
    f'prompt = "Double {n}."\nanswer = "{2 * n}"\nplaces = 0\n'
    for n in range(1, 6)
)
CHOICE = """
[[problem]]
[problem.question]
prompt = "Which is a tree?"
choices = ["ant", "bee", "cod", "doe", "elm", "fox", "gnu", "None of the above"]
answer = "elm"
"""


@pytest.fixture(autouse=True)
def _seeded(monkeypatch):
    """Nothing is drawn in the background, and each deal has the next seed."""
    seeds = map(str, range(10**6))
    monkeypatch.setattr(upkeep, "_TICK_SECONDS", 3_600)
    monkeypatch.setattr(
        "prunecv.classroom.opening.secrets", SimpleNamespace(token_hex=partial(next, seeds))
    )


def pooled(course, source=SUMS, **terms):
    """A test of problem 1, and two of the other four."""
    test = course.assign(source, kind="test", **terms)
    ids = [test.problem_id(at) for at in range(2, 6)]
    assert "The pool is made" in words(
        course.teacher.post(f"{test.path}/pools", problem=ids, draws=2)
    )
    return test


def asked(student, paper):
    return [int(each) for each in re.findall(r"Double (\d)", student.get(f"{paper}/1").text)]


def test_every_choice_of_a_pool_and_every_order_is_about_as_likely():
    listed = [SimpleNamespace(id=at, pool=at and 1, pool_draws=2, dropped=False) for at in range(4)]
    deals = Counter(
        tuple(it.id for it in pools.deal(listed, True, str(seed))) for seed in range(1800)
    )
    # 3 pairs in 6 orders: each is expected 100 times, with a standard deviation under 10.
    assert (len(deals), min(deals.values()) > 65, max(deals.values()) < 135) == (18, True, True)
    assert all(0 in deal and len(set(deal)) == 3 for deal in deals)


@pytest.mark.both_databases
def test_each_student_is_marked_on_their_own_draw_and_shown_no_other(course, store):
    test, seen = pooled(course, shuffle_order="1"), set()
    students = [course.student(name) for name in ("Ann", "Bob", "Cy")]
    assert "3 questions in 50 minutes" in words(students[0].get(test.work))
    for student in students:
        student.own = asked(student, paper := test.start(student))
        assert (1 in student.own, len(set(student.own)), asked(student, paper)) == (
            True,
            3,
            student.own,
        )
        for position, number in enumerate(student.own[:2], start=1):
            student.post(f"{paper}/{position}", [2 * number], JSON)
        student.post(f"{paper}/end")
        seen.add(tuple(student.own))
    assert (len(seen), {test.grade(each) for each in students}) == (3, {"4 of 6"})
    course.teacher.post(test.path, act="release")
    ann = students[0]
    page = ann.get(test.work)
    assert "4 of 6 points" in words(page)
    assert re.findall(rf'href="{test.work}/(\d)"', page.text) == list(map(str, ann.own))
    for number in set(range(1, 6)) - set(ann.own):
        pages = (ann.get(f"{test.work}/{number}{rest}") for rest in ("", "/practice/1"))
        assert not any(f"Double {number}" in each.text for each in pages)


def test_a_dropped_problem_of_a_pool_gives_its_points_to_those_who_drew_it(course):
    test, (ann, bob) = pooled(course), (course.student(name) for name in ("Ann", "Bob"))
    own = asked(ann, paper := test.start(ann))
    course.teacher.post(f"{test.problem(own[2])}/marks", act="drop", reason="Unclear")
    assert "Question 3 of 3 does not count" in words(ann.get(f"{paper}/3"))
    assert own[2] not in asked(bob, test.start(bob))
    assert [test.grade(each) for each in (ann, bob)] == ["2 of 6", "0 of 6"]


def test_a_make_up_asks_the_same_problems_in_the_same_places(course, store):
    test, ann = (
        pooled(course, DRAWN * 5, shuffle_order="1", due_at="2027-03-01T10:00"),
        course.student(),
    )
    ann.post(f"{test.start(ann)}/end")
    first = rows(store, "attempts")
    course.teacher.post(test.path, act="release")
    course.teacher.post(test.about(ann), act="extend", due_at="2027-03-02T10:00")
    test.start(ann)
    again = [each for each in rows(store, "attempts") if each.position]
    assert {(it.position, it.problem_id) for it in again} == {
        (it.position, it.problem_id) for it in first
    }
    assert not {each.id for each in again} & {each.id for each in first}


def test_a_pool_stays_sound_through_edits_and_copies(course, store, app):
    test, teacher = pooled(course), course.teacher
    teacher.post(test.problem(3), title="T", prompt="Double 3.", answer="6", places="0", points="5")
    assert [each.points for each in rows(store, "problems")] == [2, 5, 5, 5, 5]
    assert "3 of 5 problems, 12 points" in words(teacher.get(test.path))
    assert "Undo them first" in words(test.change(kind="homework"))
    later = Course(app, teacher, "Next term")
    teacher.post(f"{later.path}/settings", act="copy", source=course.id)
    assert "3 of 5 problems, 12 points" in words(teacher.get(f"{later.path}/assignments/2"))
    for _ in range(2):
        page = teacher.post(test.path, act="remove", problem=test.problem_id(2))
    assert ("3 problems, 12 points" in words(page), "in pool" in words(page)) == (True, False)
    both = [test.problem_id(1), test.problem_id(2)]
    assert "different points" in words(teacher.post(f"{test.path}/pools", problem=both, draws=1))
    assert "Tick more problems" in words(teacher.post(f"{test.path}/pools", problem=both, draws=2))
    test.start(course.student())
    assert "pools are fixed" in words(
        teacher.post(f"{test.path}/pools", problem=both, draws=1, points=1)
    )


def test_choices_are_in_each_students_own_order_and_are_marked_by_their_text(course, app, store):
    test, orders = course.assign(CHOICE, kind="test", shuffle_choices="1"), set()
    students = [course.student(name) for name in ("Ann", "Bob", "Cy")]
    while drawing_ahead.replenish(store, partial(sheets.blank, app.jinja_env)):
        pass
    for student, page in [(it, it.post(test.work, follow=False).location) for it in students]:
        first = re.findall(r'type="radio" name="part-1" value="([^"]+)"', student.get(page).text)
        again = student.post(page, ["elm"]).text
        assert re.findall(r'type="radio" name="part-1" value="([^"]+)"', again) == first
        assert (first[-1], 'value="elm" checked' in again) == ("None of the above", True)
        orders.add(tuple(first))
    assert (len(orders) > 1, {test.grade(each) for each in students}) == (True, {"1 of 1"})


@pytest.mark.parametrize(
    ("kind", "asks", "last"),
    [
        (SeveralPart, "Which hold?", "g"),
        (ChoicePart, "Which is best? If several tie, take the first.", "g"),
        (ChoicePart, "Which is the weakest link? If several tie, take the one listed first.", "g"),
        (ChoicePart, "Which holds?", "Both A and B"),
    ],
)
def test_choices_whose_order_matters_keep_it(kind, asks, last):
    part = kind(asks=asks, key=1, step="", options=(*"abcdef", last), reasons=("",) * 7)
    assert shuffling.shuffled(part, "seed").options == part.options


def test_pools_are_drawn_ahead_and_only_an_access_code_costs_a_query(
    course, app, store, monkeypatch
):
    plain = course.assign(DRAWN * 3, kind="test", open_book="1")
    terms = dict.fromkeys(("shuffle_order", "shuffle_choices", "open_book"), "1")
    full = pooled(course, DRAWN * 5, room="127.0.0.0/24", access_code="oak", **terms)
    ann, sent = course.student(), []
    while drawing_ahead.replenish(store, partial(sheets.blank, app.jinja_env)):
        pass
    monkeypatch.setattr(problems, "variant", None)
    monkeypatch.setattr(sheets, "_typeset", None)
    event.listen(store.engine, "before_cursor_execute", lambda *call: sent.append(call[2]))

    def statements(test):
        sent.clear()
        ann.get(f"{(paper := test.start(ann, access_code='oak'))}/clock")
        opening = len(sent)
        assert ann.post(f"{paper}/1", ["0.2"], JSON).status_code == 200
        return opening, len(sent) - opening

    opening, saving = statements(plain)
    assert statements(full) == (opening + 1, saving)


def test_an_export_is_one_students_paper_unless_every_problem_is_asked_for(course):
    test = pooled(course)

    def doubled(query):
        exercises = course.teacher.get(f"{test.path}/export?format=json&{query}").json
        return tuple(int(re.search(r"\d", each["prompt"])[0]) for each in exercises)

    form = words(course.teacher.get(f"{test.path}/export"))
    assert "3 problems and 6 points." in form
    assert "5 problems and 10 points." in form
    papers = [doubled(f"seed={seed}") for seed in range(12)]
    assert {(paper[0], len(set(paper))) for paper in papers} == {(1, 3)}
    assert {n for paper in papers for n in paper} == {1, 2, 3, 4, 5}
    assert doubled("seed=4&variants=2") == papers[4] * 2
    assert doubled("pools=whole") == (1, 2, 3, 4, 5)
    assert "has no pools" in course.teacher.get(f"{test.path}/set.toml").text


@pytest.mark.parametrize("choice", ["drawn", "whole"])
def test_the_key_that_is_offered_later_is_that_of_the_printed_paper(course, choice):
    export = f"{pooled(course).path}/export"
    paper = course.teacher.get(f"{export}?format=html&seed=7&printed=questions&pools={choice}")
    link = html.unescape(re.search(r'href="([^"]+)">Key', course.teacher.get(export).text)[1])
    assert re.search(r"Version 1 · \w+", paper.text)[0] in course.teacher.get(export + link).text


def test_a_test_of_five_choices_is_exported_as_one(course):
    test = course.assign(kind="test", five_choices="1")
    assert 'value="five-choice" checked' in course.teacher.get(f"{test.path}/export").text
