"""Deep linking, grade columns, and copied courses."""

import jwt

from prunecv.catalogue.sets import bundled_sets
from tests.lti.courses import LmsCourse
from tests.lti.peer import INSTRUCTOR
from tests.using import FIXED, WRITTEN, path_of, rows, value_of, words

DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
RIGHT = ["0.2333", "100"]


def picked(course, page):
    return course.lms.take_pick(course.name, value_of(page, "JWT"))


def test_a_picked_assignment_asks_for_a_column_of_its_points(lms, spring):
    homework = spring.linked(FIXED + WRITTEN)
    assert [(it["label"], it["scoreMaximum"]) for it in lms.columns] == [("Week 1", 6)]
    assert path_of(spring.student(link=homework.link).page) == homework.work
    assert path_of(lms.launch("instructor-a", INSTRUCTOR, link=homework.link).page) == homework.path


def test_the_picker_makes_homework_once_and_keeps_a_test_as_a_draft(spring, store):
    picker, made = spring.picker(), {"act": "make", "source": "pooling-folds"}
    refused = spring.teacher.post(picker, **made, title="Mine", due_at="2020-01-01T10:00")
    assert (refused.status_code, value_of(refused, "title")) == (422, "Mine")
    for _ in range(2):
        page = spring.teacher.post(picker, **made, due_at="2027-03-08T17:00", press="1")
    (link,) = picked(spring, page)
    (row,) = rows(store, "assignments")
    assert (row.title, row.due_at.hour) == (bundled_sets()["pooling-folds"].title, 23)
    assert path_of(spring.student(link=link).page) == f"/work/{row.id}"
    (link,) = picked(spring, spring.teacher.post(picker, **made, kind="test"))
    assert "not open to you yet" in words(spring.student(link=link).page)


def test_a_lesson_has_no_column_and_cancelling_adds_nothing(lms, spring):
    picker = spring.picker()
    (link,) = picked(spring, spring.teacher.get(f"{picker}&lesson=pooling-folds"))
    assert path_of(spring.student(link=link).page) == "/lessons/pooling-folds"
    assert picked(spring, spring.teacher.get(f"{picker}&link=")) == lms.columns == []


def test_a_requests_data_goes_back_as_it_came_or_not_at_all(lms):
    asked = {"deep_link_return_url": lms.address, "accept_types": ["ltiResourceLink"]}
    for data in ({"data": ""}, {"data": '{"a": 1}'}, {}):
        claims = {f"{DEEP_LINKING}deep_linking_settings": asked | data}
        teacher = lms.launch("instructor-a", INSTRUCTOR, picking=True, claims=claims)
        token = value_of(teacher.get(f"{teacher.page.request.full_path}&link="), "JWT")
        reply = jwt.decode(token, options={"verify_signature": False})
        assert reply.get(f"{DEEP_LINKING}data", "absent") == data.get("data", "absent")


def test_a_picker_is_for_its_own_instructor_and_class_for_a_while(lms, spring, clock):
    autumn, picker = LmsCourse(lms, "autumn"), spring.picker()
    foreign = autumn.linked()
    assert spring.teacher.post(picker, act="choose", assignment=foreign.id).status_code == 422
    assert (
        picked(spring, spring.teacher.get(f"{picker}&link={foreign.link['custom']['link']}")) == []
    )
    assert spring.teacher.get(picker.replace(spring.path, autumn.path)).status_code == 400
    assert lms.launch("instructor-b", INSTRUCTOR).get(picker).status_code == 400
    clock.advance(hours=3)
    assert spring.teacher.get(picker).status_code == 400


def test_a_column_is_found_for_a_link_that_nobody_has_opened(lms, spring):
    homework = [spring.linked(title=f"Week {number}") for number in (1, 2, 3)][-1]
    spring.student().post(f"{homework.work}/1", RIGHT)
    spring.deliver(minutes=1)
    assert (lms.grades(homework.link), len(lms.columns)) == ({"student-a": (4, 4)}, 3)


def test_a_column_is_made_only_for_a_link_that_exists(lms, spring):
    homework = spring.linked()
    lms.columns.clear()
    spring.deliver(minutes=1)
    assert lms.columns == []
    spring.student(link=homework.link | {"column": None}).post(f"{homework.work}/1", RIGHT)
    spring.deliver()
    assert [each["resourceLinkId"] for each in lms.columns] == [homework.link["id"]]
    assert lms.grades() == {"student-a": (4, 4)}


def test_a_link_that_the_lms_has_deleted_keeps_no_other_from_its_column(lms, spring):
    deleted, kept = spring.linked(), spring.linked(title="Week 2")
    lms.columns.clear()
    for each in (deleted, kept):
        spring.student(link=each.link | {"column": None})
    lms.links.remove(deleted.link)
    spring.deliver()
    assert [each["label"] for each in lms.columns] == ["Week 2"]
    assert "could not be read" not in words(spring.teacher.get(f"{spring.path}/lms"))


def test_a_link_that_is_given_another_assignment_takes_its_column_along(lms, spring):
    first, second = spring.linked(), spring.linked(title="Week 2")
    spring.student(link=first.link)
    student = spring.student(link=first.link | {"custom": second.link["custom"]})
    student.post(f"{second.work}/1", ["0.2333", None])
    spring.deliver()
    student.post(f"{first.work}/1", RIGHT)
    spring.deliver(hours=1)
    assert (lms.grades(first.link), len(lms.columns)) == ({"student-a": (2, 4)}, 2)


def test_a_copied_course_gets_its_own_class_and_drafts_and_no_students(lms, spring, store):
    first, second = spring.linked(due_at="2027-03-08T17:00"), spring.linked(title="Week 2")
    spring.student(link=first.link).post(f"{first.work}/1", RIGHT)
    copies = [lms.place("autumn", each.link) for each in (first, second)]
    assert "not set up yet" in words(lms.launch("student-b", course="autumn", link=copies[0]).page)
    for _ in range(2):
        lms.launch("instructor-a", INSTRUCTOR, course="autumn", link=copies[0])
    autumn = LmsCourse(lms, "autumn")
    drafts = rows(store, "assignments", class_id=autumn.id, published=False, due_at=None)
    assert [each.title for each in drafts] == ["Week 1", "Week 2"]
    assert rows(store, "students", class_id=autumn.id) == []
    autumn.teacher.post(f"{autumn.path}/assignments/{drafts[1].id}", act="publish")
    newcomer = autumn.student("student-b", copies[1])
    assert path_of(newcomer.page) == f"/work/{drafts[1].id}"
    newcomer.post(f"/work/{drafts[1].id}/1", ["0.2333", None])
    autumn.deliver()
    assert [list(lms.grades(each)) for each in (first.link, second.link, *copies)] == [
        ["student-a"],
        [],
        [],
        ["student-b"],
    ]


def test_a_links_code_copies_nothing_for_someone_who_does_not_teach_its_class(lms, spring, store):
    link = lms.place("sandbox", spring.linked(kind="test").link)
    spring.student(link=spring.lms.links[0])
    page = lms.launch("student-a", INSTRUCTOR, course="sandbox", link=link).page
    assert ("names no assignment" in words(page), len(rows(store, "assignments"))) == (True, 1)


def test_a_class_that_has_assignments_gets_only_the_one_that_was_opened(lms, spring, store):
    _, second = spring.linked(), spring.linked(title="Week 2")
    autumn = LmsCourse(lms, "autumn")
    autumn.assign(title="Own")
    lms.launch("instructor-a", INSTRUCTOR, course="autumn", link=lms.place("autumn", second.link))
    assert [it.title for it in rows(store, "assignments", class_id=autumn.id)] == ["Own", "Week 2"]
