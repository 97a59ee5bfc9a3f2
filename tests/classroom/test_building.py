import tomllib
from datetime import UTC, datetime

import pytest

from tests.using import DRAWN, FIXED, HTMX, WRITTEN, outcomes, path_of, rows, value_of, words


@pytest.mark.both_databases
def test_a_deadline_is_one_instant_however_often_and_wherever_it_is_saved(course, store):
    homework, instant = (
        course.assign(due_at="2027-03-15T23:59"),
        datetime(2027, 3, 16, 4, 59, 0, 0, UTC),
    )
    stale = course.teacher.get(f"{homework.path}/terms")
    for zone in ("America/Chicago", "Asia/Kolkata", "America/Chicago"):
        course.teacher.post(f"{course.path}/settings", title="Moved", time_zone=zone)
        for form in (course.teacher.get(f"{homework.path}/terms"), stale):
            homework.change(**{name: value_of(form, name) for name in ("due_at", "in_zone")})
            assert rows(store, "assignments")[0].due_at == instant
    assert "Due Mon 15 Mar 2027, 23:59 CDT" in words(course.student().get(course.path))


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"due_at": "2027-03-14T02:30"}, "the clocks skip 02:30"),
        ({"due_at": "next week"}, "Due: give a date and a time"),
        ({"opens_at": "2027-03-09T09:00", "due_at": "2027-03-08T09:00"}, "must open before"),
        ({"late_until": "2027-03-09T09:00"}, "Late work needs a due time"),
        ({"due_at": "2027-03-09T09:00", "release_at": "2027-03-08T09:00"}, "cannot be released"),
        ({"tries": "0"}, "Tries for each part: it must be at least 1"),
    ],
)
def test_impossible_terms_are_refused_and_stay_in_the_form(course, terms, cause):
    reply = course.teacher.post(f"{course.path}/assignments/new", title="Week 1", **terms)
    assert (reply.status_code, cause in words(reply)) == (422, True)
    assert {name: value_of(reply, name) for name in terms} == terms


def test_an_assignment_is_built_from_sets_and_families_and_rearranged(course):
    new = course.teacher.post(
        f"{course.path}/assignments/new", title="T", source="set:choosing-a-tree"
    )
    page = course.teacher.post(path_of(new), act="add", source="family:boosting")
    assert "6 problems, 6 points" in words(page)
    course.teacher.post(path_of(new), act="up", problem=6)
    course.teacher.post(path_of(new), act="remove", problem=1)
    written = tomllib.loads(course.teacher.get(f"{path_of(new)}/set.toml").text)["problem"]
    assert [each["family"] == "boosting" for each in written] == [False] * 3 + [True, False]


def test_a_set_goes_out_as_it_came_in(course):
    first = course.teacher.get(f"{course.assign(FIXED + DRAWN + WRITTEN).path}/set.toml").text
    assert tomllib.loads(first)["problem"] == tomllib.loads(FIXED + DRAWN + WRITTEN)["problem"]


def test_an_error_in_a_set_names_its_place_and_adds_nothing(course, store):
    broken = f'title = "T"{DRAWN}{FIXED.replace("18", "61")}'.encode()
    reply = course.teacher.post(course.assign().path, act="upload", file=broken)
    assert (reply.status_code, "problem 2" in words(reply)) == (422, True)
    assert len(rows(store, "problems")) == 1


def test_fixing_numbers_warns_when_a_mistake_then_equals_the_key(course):
    editor = course.assign(DRAWN).problem()
    fixed = course.teacher.post(editor, act="fix", seed="3", points="4")
    assert "sizes = [85, 110, 45, 70, 30]" in fixed.text
    # 0.1, 0.3 and 0.2 average 0.2, and so do 20 errors in 100 records.
    given = "sizes = [20, 20, 60]\nerrors = [2, 6, 12]"
    live = words(course.teacher.post(editor, given=given, headers=HTMX))
    assert "the mistake mean-of-rates cannot be told from the key" in live
    assert "Key: 1/5 = 0.2000" in live
    equal = given.replace("60", "20")
    assert "mean-of-rates cannot be told" in words(
        course.teacher.post(editor, given=equal, headers=HTMX)
    )
    refused = course.teacher.post(editor, given=given.replace("12", "61"), act="save")
    assert (refused.status_code, "61]" in refused.text) == (422, True)


def test_an_own_question_has_formulas_and_its_text_stays_text(course):
    homework, student = course.assign(), course.student()
    question = {
        "prompt": r"Is $\alpha |T|$ a penalty? <script>x</script> {{ 7 * 7 }}",
        "text__1": "<b>No</b>",
        "mistake__1": "Denied it",
        "text__2": "*Yes*",
        "right": "2",
    }
    course.teacher.post(f"{homework.path}/problems/choice", act="save", points="1,5", **question)
    page = student.get(f"{homework.work}/2")
    assert all(each in page.text for each in ("<math", "{{ 7 * 7 }}", "<em>Yes</em>", "1.5 points"))
    assert not any(each in page.text for each in ("<script>x", "<b>No"))
    assert outcomes(student.post(f"{homework.work}/2", ["*Yes*"])) == ["correct"]
    assert value_of(course.teacher.get(homework.problem(2)), "mistake-1") == "Denied it"


def test_viewing_as_a_student_leaves_no_grade_and_fixes_nothing(course):
    homework = course.assign(publish=False, opens_at="2027-04-01T09:00")
    assert course.student().get(homework.work).status_code == 404
    assert outcomes(course.teacher.post(f"{homework.work}/1", ["0.2"])) == ["mistake"]
    assert "0 of 1 student started" in words(course.teacher.get(f"{homework.path}/results"))
    assert homework.change(kind="test").status_code == 200


def test_an_assignment_exports_with_its_keys(course):
    export = f"{course.assign(FIXED + WRITTEN).path}/export"
    assert course.teacher.get(export).status_code == 200
    exported = course.teacher.get(f"{export}?format=json&variants=1&seed=1").json
    assert [each["parts"][0]["key"] for each in exported] == ["0.2333", "7"]
