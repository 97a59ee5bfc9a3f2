"""Changing a test's times while it is being sat. It starts at 09:00, and lasts 50 minutes."""

import pytest

from tests.classroom.test_timed_tests import minutes_left
from tests.using import JSON, WRITTEN, words

SHORTEN = "Shorten the running clocks"


@pytest.fixture
def test(course):
    return course.assign(WRITTEN, kind="test", minutes="50", due_at="2027-03-01T11:00")


@pytest.mark.both_databases
def test_an_earlier_deadline_spares_a_running_clock_until_a_second_press(course, test):
    ann = course.student()
    paper = test.start(ann)
    assert SHORTEN not in words(course.teacher.get(test.path))
    told = words(test.change(due_at="2027-03-01T09:20"))
    assert "keeps the time on their clock : until Mon 1 Mar 2027, 09:50" in told
    assert "they stop by Mon 1 Mar 2027, 09:20" in told
    assert "you have until Mon 1 Mar 2027, 09:50" in words(ann.get(test.work))
    assert minutes_left(ann, paper) == 50
    assert SHORTEN not in words(course.teacher.post(test.path, act="shorten"))
    assert minutes_left(ann, paper) == 20
    assert "Shortened 1 running clock" in words(course.teacher.get(f"{course.path}/record"))


def test_shortening_leaves_two_minutes_and_respects_extra_time(course, test, clock):
    ann, bob, cat = (course.student(name) for name in ("Ann", "Bob", "Cat"))
    course.accommodate(bob, "2")
    papers = {each: test.start(each) for each in (ann, bob, cat)}
    cat.post(f"{papers[cat]}/end")
    clock.advance(minutes=15)
    assert "2 students began before" in words(test.change(minutes="10"))
    course.teacher.post(test.path, act="shorten")
    assert [minutes_left(each, papers[each]) for each in (ann, bob)] == [2, 5]
    clock.advance(minutes=1)
    course.teacher.post(test.path, act="shorten")
    assert minutes_left(ann, papers[ann]) == 1


def test_closing_early_offers_to_end_the_tests_under_way(course, test):
    paper = test.start(ann := course.student())
    assert SHORTEN in words(course.teacher.post(test.path, act="release"))
    course.teacher.post(test.path, act="shorten")
    assert minutes_left(ann, paper) == 2


def test_an_earlier_deadline_makes_no_minute_of_a_running_test_late(course, test, clock):
    ann, bob = course.student("Ann"), course.student("Bob")
    began = test.start(ann)
    test.change(due_at="2027-03-01T09:10", late_until="2027-03-01T12:00")
    clock.advance(minutes=20)
    ann.post(f"{began}/1", ["7"], headers=JSON)
    bob.post(f"{test.start(bob)}/1", ["7"], headers=JSON)
    assert (test.grade(ann), test.grade(bob)) == ("2 of 2", "1 of 2")
