"""Grades go back after every change, never before their release, and never out of order."""

from dataclasses import replace
from datetime import timedelta
from email.utils import format_datetime

import pytest

from prunecv.lti import calling, delivering, outbox, platforms
from tests.classroom.handing_in import ESSAY, attempt_of, mark
from tests.lti.courses import LmsCourse, compare, services_of
from tests.lti.peer import CLAIM, running_lms
from tests.using import FIXED, WRITTEN, rows, together, value_of, words

RIGHT, HALF = ["0.2333", "100"], ["0.2333", None]


@pytest.fixture
def work(spring):
    """Homework of 4 points, of which its `student` has earned 2."""
    homework = spring.linked()
    homework.student = spring.student(link=homework.link)
    homework.student.post(f"{homework.work}/1", HALF)
    return homework


def given(lms):
    return [each.get("scoreGiven") for each in lms.scores]


def shown(course, query=""):
    return words(course.teacher.get(f"{course.path}/lms{query}"))


def override(work, points):
    about = work.about(work.student)
    work.teacher.post(about, problem=work.problem_id(), points=points, reason="Asked")


@pytest.mark.both_databases
def test_each_change_is_sent_once(lms, spring, work, clock):
    spring.student("student-b", work.link)
    answered_at = clock()
    for change in (
        lambda: None,
        lambda: work.student.post(f"{work.work}/1", RIGHT),
        lambda: override(work, "1.5"),
        lambda: clock.advance(days=1),
        lambda: override(work, ""),
    ):
        change()
        spring.deliver()
    assert (given(lms), lms.grades()) == ([2, 4, 1.5, 4], {"student-a": (4, 4)})
    last = lms.scores[-1]
    assert (last["activityProgress"], last["gradingProgress"]) == ("Completed", "FullyGraded")
    assert last["submission"]["submittedAt"] == answered_at.isoformat(timespec="milliseconds")
    assert "Week 1 1 0 0" in shown(spring)


def test_a_re_mark_is_sent(lms, spring):
    homework = spring.linked(WRITTEN)
    spring.student(link=homework.link).post(f"{homework.work}/1", ["8"])
    spring.deliver()
    mended = {"title": "Leaves", "prompt": "A binary tree has 6 splits. How many leaves has it?"}
    spring.teacher.post(homework.problem(), **mended, answer="8", places="0", points="3")
    marks = f"{homework.problem()}/marks"
    preview = value_of(spring.teacher.get(marks), "preview")
    spring.teacher.post(marks, act="remark", preview=preview, reason="Wrong key")
    spring.deliver()
    assert (given(lms), lms.grades()) == ([0, 3], {"student-a": (3, 3)})


@pytest.mark.both_databases
def test_work_is_pending_without_a_score_until_its_hand_in_is_marked(lms, spring):
    homework = spring.linked(ESSAY, due_at="2027-03-02T12:00")
    student = spring.student(link=homework.link)
    for answers in (["7"], ["7", "One each."]):
        student.post(f"{homework.work}/1", answers)
        spring.deliver()
    spring.deliver(days=2)
    assert "To be marked" in shown(spring, f"?assignment={homework.id}")
    mark(spring.teacher, homework, attempt_of(homework, student), 2, ["1", "3"])
    spring.deliver()
    states = [each["gradingProgress"] for each in lms.scores]
    assert (given(lms), states) == ([3, None, 6], ["FullyGraded", "PendingManual", "FullyGraded"])


def test_a_grade_that_is_taken_away_is_cleared(lms, spring, work):
    work.student = spring.student("student-b")
    for points, expected in (("3", (3, 4)), ("", (None, None))):
        override(work, points)
        spring.deliver()
        assert lms.grades()["student-b"] == expected


def test_a_test_that_runs_out_unattended_is_sent_at_its_release_and_no_sooner(lms, spring, store):
    times = {"due_at": "2027-03-01T12:00", "release_at": "2027-03-02T09:00"}
    test = spring.linked(FIXED, kind="test", minutes="30", **times)
    student = spring.student(link=test.link)
    student.post(f"{test.start(student)}/1", RIGHT)
    for later in ({"minutes": 1}, {"hours": 4}, {"hours": 19, "minutes": 58}):
        spring.deliver(**later)
        assert lms.scores == rows(store, "lti_scores") == []
    spring.deliver(minutes=1)
    assert lms.grades() == {"student-a": (4, 4)}


def test_a_failure_is_tried_again_after_longer_and_longer(lms, spring, work):
    lms.troubles["/scores"] = [("", 500), ("", 502), "<p>Down for repairs"]
    tries = []
    for seconds in (0, 4, 1, 9, 1, 19, 1):
        spring.deliver(seconds=seconds)
        tries.append(sum(each.endswith("/scores") for each in lms.calls))
        assert ("waiting The LMS" in shown(spring)) == (not lms.scores)
    assert (tries, given(lms)) == ([1, 1, 2, 2, 3, 3, 4], [2])


def test_a_platform_that_asks_for_a_pause_gets_it_from_every_server(lms, spring, work, clock):
    spring.student("student-b", work.link).post(f"{work.work}/1", RIGHT)
    for reply, seconds in (
        (lambda: ("", 429, {"Retry-After": "120"}), 120),
        (lambda: ("", 503, {"Retry-After": format_datetime(clock() + timedelta(minutes=2))}), 120),
        (("", 429), 30),
        (("403 Forbidden (Rate Limit Exceeded)", 403), 30),
    ):
        lms.troubles["/scores"], sent = [reply], len(lms.scores)
        spring.teacher.post(f"{spring.path}/lms?assignment={work.id}", act="resend")
        spring.deliver()
        calls = len(lms.calls)
        clock.advance(seconds=seconds - 1)
        delivering.send_grades(services_of(spring.store, lms))
        assert len(lms.calls) == calls
        spring.deliver(seconds=1)
        assert len(lms.scores) == sent + 2


def test_a_refusal_is_shown_and_waits_for_a_resend_while_others_go_on(lms, spring, work):
    spring.student("student-b", work.link).post(f"{work.work}/1", RIGHT)
    lms.troubles["/scores"] = [({"message": "This assignment is still unpublished"}, 422)]
    spring.deliver()
    spring.deliver(days=1)
    assert given(lms) == [4]
    assert "Student A Week 1 2 of 4 refused" in shown(spring)
    assert "unpublished" in shown(spring)
    spring.teacher.post(f"{spring.path}/lms", act="resend")
    spring.deliver()
    assert (given(lms), "refused" in shown(spring)) == ([4, 2], False)


def test_a_revoked_or_withheld_token_only_delays_a_grade(lms, spring, work):
    spring.deliver()
    lms.troubles |= {"/scores": [("", 401)], "/token": [({"error": "invalid_client"}, 400)]}
    override(work, "3")
    for _ in range(3):
        spring.deliver(minutes=1)
    assert given(lms) == [2, 3]


def test_each_deployment_has_its_own_access_token(lms, spring, work, store):
    platforms.register(store, replace(spring.services.platform, deployments=("deployment-2",)))
    homework = spring.linked(title="Week 2")
    lms.claims = {f"{CLAIM}deployment_id": "deployment-2"}
    autumn, link = LmsCourse(lms, "autumn"), lms.place("autumn", homework.link)
    lms.launch("instructor-a", ["Instructor"], course="autumn", link=link)
    copy = rows(store, "assignments", class_id=autumn.id)[-1]
    autumn.teacher.post(f"{autumn.path}/assignments/{copy.id}", act="publish")
    autumn.student("student-b", link).post(f"/work/{copy.id}/1", RIGHT)
    compare(store)
    delivering.send_grades(spring.services)
    assert (given(lms), lms.deployments) == ([2, 4], ["deployment-1", "deployment-2"])


def test_a_column_that_the_lms_has_deleted_is_dropped(lms, spring, work, store):
    lms.columns[0] = lms.columns[0] | {"id": "deleted", "course": None}
    spring.deliver()
    assert "refused" in shown(spring)
    spring.deliver(hours=1)
    assert rows(store, "lti_scores") == []


def test_a_change_while_a_score_is_on_its_way_follows_it(lms, spring, work):
    def meanwhile():
        override(work, "3")
        compare(spring.store)
        delivering.send_grades(services_of(spring.store, lms))

    lms.troubles["/scores"] = [meanwhile]
    spring.deliver()
    assert given(lms) == [2, 3]


def test_a_server_that_dies_or_stalls_loses_no_grade_and_undoes_none(lms, spring, work, store):
    compare(store)
    stalled = outbox.next_ready(store, lms.id)
    stamp = outbox.claim(store, stalled)
    override(work, "3")
    spring.deliver(seconds=44)
    assert given(lms) == []
    spring.deliver(seconds=2)
    with pytest.raises(calling.FAILURES, match="409"):
        spring.services.send(stalled, stamp)
    assert given(lms) == [3]


@pytest.mark.both_databases
def test_several_servers_send_each_grade_once(lms, spring, work, store):
    for letter in "bcd":
        spring.student(f"student-{letter}").post(f"{work.work}/1", RIGHT)
    together(*[lambda: (compare(store), delivering.send_grades(services_of(store, lms)))] * 3)
    assert sorted(given(lms)) == [2, 4, 4, 4]
    assert sum(each.endswith("/scores") for each in lms.calls) == 4


def test_a_column_at_a_site_that_is_not_approved_waits_until_it_is(app, lms, spring):
    homework = spring.linked()
    with running_lms(app) as school:
        school.issuer, link = lms.issuer, school.place("spring", homework.link)
        spring.student(link=link).post(f"{homework.work}/1", RIGHT)
        spring.deliver()
        assert (school.calls, f"--site {school.address}" in shown(spring)) == ([], True)
        lms.register(sites=(school.address,))
        spring.services = services_of(spring.store, lms)
        spring.deliver(minutes=1)
        assert school.grades() == {"student-a": (4, 4)}


def test_an_erased_student_leaves_nothing_in_the_outbox(spring, work, store):
    spring.deliver()
    for act in ("remove", "erase"):
        spring.teacher.post(f"{spring.path}/students/{work.student.line}", act=act)
    spring.deliver()
    assert rows(store, "lti_scores") == rows(store, "lti_members", role="student") == []


def test_a_disconnected_class_keeps_its_work_and_sends_nothing(lms, spring, work):
    spring.teacher.post(f"{spring.path}/lms", act="disconnect")
    spring.deliver()
    assert (lms.scores, work.grade(work.student)) == ([], "2 of 4")


def test_a_reply_that_never_ends_or_is_too_large_is_given_up(lms, monkeypatch):
    def endless():
        while True:
            yield b" " * 100

    for limit, value, said in (
        ("MOST_BYTES", 1_000, "too large"),
        ("WAIT_SECONDS", 0.05, "The LMS"),
    ):
        lms.troubles["/keys"] = [lambda: lms.app.response_class(endless())]
        monkeypatch.setattr(calling, limit, value)
        with pytest.raises(calling.FAILURES) as failure:
            calling.Caller((lms.address,)).get(f"{lms.address}/keys")
        assert said in calling.described(failure.value)
        monkeypatch.setattr(calling, "MOST_BYTES", float("inf"))
