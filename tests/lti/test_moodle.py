"""Moodle's staff. Its teachers all launch as Instructor, and its roster calls some Learners."""

import pytest

from tests.lti.courses import LmsCourse
from tests.lti.peer import CLAIM, INSTRUCTOR, MOODLE
from tests.using import path_of, rows, words

LEARNER = ["Learner"]


@pytest.fixture
def moodle(lms):
    lms.claims = MOODLE
    lms.enrol("instructor-a", ["Instructor"])
    for subject in ("non-editing", "student-a"):
        lms.enrol(subject, LEARNER)
    return lms


@pytest.fixture
def spring(moodle):
    course = LmsCourse(moodle)
    course.deliver()
    return course


def role_of(user, course):
    statuses = [user.get(course.path + it).status_code for it in ("/settings", "/gradebook", "")]
    return [None, "student", "assistant", "instructor"][statuses.count(200)]


@pytest.mark.both_databases
def test_a_non_editing_teacher_is_an_assistant_at_every_launch_and_reading(moodle, spring, store):
    user = moodle.launch("non-editing", INSTRUCTOR)
    recorded = len(rows(store, "changes"))
    for _ in range(2):
        spring.deliver(hours=1)
        assert role_of(user, spring) == "assistant"
        assert role_of(moodle.launch("non-editing", INSTRUCTOR, user), spring) == "assistant"
    assert len(rows(store, "changes")) == recorded
    assert [each.name for each in rows(store, "students")] == ["Student A"]
    assert user.post("/classes", title="Mine", time_zone="UTC").status_code == 403


def test_a_student_who_becomes_a_non_editing_teacher_keeps_their_work(moodle, spring, store):
    homework = spring.linked()
    spring.student().post(f"{homework.work}/1", ["0.2333", "100"])
    assert role_of(moodle.launch("student-a", INSTRUCTOR), spring) == "assistant"
    assert [each.name for each in rows(store, "students", removed=True)] == ["Student A"]
    assert "4 of 4" in words(spring.student().page)


def test_a_non_editing_teacher_who_comes_first_makes_no_class(moodle, store):
    older = {f"{CLAIM}tool_platform": {"family_code": "moodle"}}
    for claims in ({}, older):
        page = moodle.launch("non-editing", INSTRUCTOR, claims=claims).page
        assert "Its instructor has to open" in words(page)
    assert rows(store, "people") == rows(store, "classes") == []


def test_a_change_of_role_in_moodle_is_followed(moodle, spring):
    user = moodle.launch("non-editing", INSTRUCTOR)
    moodle.enrol("non-editing", ["Instructor"])
    assert role_of(moodle.launch("non-editing", INSTRUCTOR, user), spring) == "instructor"
    moodle.enrol("non-editing", LEARNER)
    spring.deliver(hours=1)
    assert role_of(user, spring) == "assistant"
    moodle.launch("non-editing", LEARNER, user)
    spring.deliver(hours=1)
    assert role_of(user, spring) == "student"
    moodle.launch("non-editing", INSTRUCTOR, user)
    del moodle.rosters["spring"]["non-editing"]
    spring.deliver(hours=1)
    assert role_of(user, spring) is None


def test_a_demoted_last_instructor_loses_the_role_once_there_is_another(moodle, spring):
    moodle.enrol("instructor-a", LEARNER)
    moodle.enrol("instructor-b", ["Instructor"])
    spring.deliver(hours=1)
    assert role_of(spring.teacher, spring) == "instructor"
    moodle.launch("instructor-b", INSTRUCTOR)
    spring.deliver(hours=1)
    assert role_of(spring.teacher, spring) == "assistant"


def test_a_roster_that_cannot_be_read_neither_gives_nor_takes_the_wider_role(moodle, spring):
    moodle.enrol("instructor-b", ["Instructor"])
    moodle.launch("instructor-b", INSTRUCTOR)
    for subject, role in (("instructor-b", "instructor"), ("non-editing", "assistant")):
        moodle.troubles["/members"] = [("", 500)]
        user = moodle.launch(subject, INSTRUCTOR)
        assert ("press Select content" in words(user.page)) == (role == "assistant")
        spring.deliver(hours=1)
        assert role_of(user, spring) == role


def test_without_a_roster_only_selecting_content_makes_an_instructor(lms):
    lms.claims = MOODLE
    assert "press Select content" in words(lms.launch("instructor-a", INSTRUCTOR).page)
    lms.launch("instructor-a", INSTRUCTOR, picking=True)
    spring = LmsCourse(lms)
    users = spring.teacher, lms.launch("non-editing", INSTRUCTOR)
    assert [role_of(each, spring) for each in users] == ["instructor", "assistant"]


def test_a_manager_whom_the_roster_never_listed_is_not_removed_by_it(moodle, spring):
    manager = moodle.launch("manager", INSTRUCTOR, picking=True)
    spring.deliver(hours=1)
    assert role_of(manager, spring) == "instructor"
    moodle.enrol("manager", ["Instructor"])
    spring.deliver(hours=1)
    del moodle.rosters["spring"]["manager"]
    spring.deliver(hours=1)
    assert role_of(manager, spring) is None


def test_a_teacher_who_switches_role_to_student_stays_an_instructor(moodle, spring):
    homework = spring.linked()
    moodle.enrol("instructor-b", ["Instructor"])
    moodle.launch("instructor-b", INSTRUCTOR)
    assert path_of(moodle.launch("instructor-b", LEARNER, link=homework.link).page) == homework.path


def test_a_students_launch_and_a_pause_leave_the_roster_alone(moodle, spring):
    moodle.troubles["/members"], moodle.calls = [("", 429)], []
    spring.student()
    assert moodle.calls == []
    for _ in range(2):
        moodle.launch("instructor-a", INSTRUCTOR)
    assert moodle.calls.count("/spring/members") == 1
