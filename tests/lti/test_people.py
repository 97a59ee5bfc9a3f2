"""Who a launch makes someone, linking older accounts, and the roster."""

import pytest

from prunecv.lti.messages import Member
from tests.lti.courses import LmsCourse
from tests.lti.peer import ASSISTANT, INSTRUCTOR, running_lms
from tests.using import PASSWORD, User, path_of, rows, together, value_of, words


def names(course, **which):
    return sorted(it.name for it in rows(course.store, "students", class_id=course.id, **which))


def test_an_instructors_first_launch_makes_the_class_in_their_time_zone(lms, spring, store):
    lms.launch("instructor-b", ["Instructor"])
    (klass,) = rows(store, "classes")
    assert (klass.title, klass.time_zone) == ("Risk modelling, spring", "America/Chicago")
    assert (klass.join_code, len(rows(store, "teachers"))) == (None, 2)


@pytest.mark.both_databases
def test_first_launches_at_once_make_one_account_and_one_class(lms, store):
    users = together(*[lambda: lms.launch("instructor-a", INSTRUCTOR)] * 2)
    assert {each.page.status_code for each in users} == {200}
    assert (len(rows(store, "people")), len(rows(store, "classes"))) == (1, 1)


def test_each_arrives_with_their_role_in_the_course(lms, spring):
    test = spring.linked(kind="test")
    student, assistant = spring.student(link=test.link), lms.launch("ta", ASSISTANT, link=test.link)
    assert (path_of(student.page), path_of(assistant.page)) == (test.work, f"{test.path}/results")
    assert test.start(student).startswith("/papers/")
    assert student.get(f"{spring.path}/gradebook").status_code == 403
    assert assistant.get(f"{spring.path}/settings").status_code == 403
    for user in (student, assistant):
        assert user.post("/classes", title="Mine", time_zone="UTC").status_code == 403


def test_a_sub_role_counts_without_its_principal_role_and_an_institutions_role_never():
    for name, role in {
        "membership/Instructor#PrimaryInstructor": "instructor",
        "membership/Instructor#TeachingAssistantSection": "assistant",
        "membership/Instructor#Grader": "assistant",
        "membership/Learner#NonCreditLearner": "student",
        "membership/Learner#Instructor": "student",
        "membership/Mentor#Tutor": None,
        "institution/person#Administrator": None,
        "system/person#Administrator": None,
        "person#Instructor": None,
    }.items():
        said = {"user_id": "1", "roles": [f"http://purl.imsglobal.org/vocab/lis/v2/{name}"]}
        assert Member.model_validate(said).role == role, name


def test_the_last_instructor_arrives_as_one_whatever_the_launch_says(lms, spring):
    homework = spring.linked()
    assert (
        path_of(lms.launch("instructor-a", ["Learner"], link=homework.link).page) == homework.path
    )


def test_the_lists_of_staff_say_where_to_remove_them(course, lms, spring):
    lms.launch("ta", ASSISTANT)
    for page in ("settings", "assistants"):
        shown = words(spring.teacher.get(f"{spring.path}/{page}"))
        assert ("from the LMS" in shown, "remove staff in your LMS" in shown) == (True, True)
        assert "LMS" not in words(course.teacher.get(f"{course.path}/{page}"))


def test_a_student_in_a_closed_book_test_can_come_back_in(spring):
    test = spring.linked(kind="test")
    student = spring.student(link=test.link)
    paper = test.start(student)
    for browser in (student, None):
        again = spring.student(link=test.link, user=browser)
        assert (path_of(again.page), again.get(f"{paper}/1").status_code) == (test.work, 200)


def test_a_role_follows_the_platform(lms, spring):
    for roles, gradebook, settings in (
        (INSTRUCTOR, 200, 200),
        (ASSISTANT, 200, 403),
        (["Learner"], 403, 403),
        (ASSISTANT, 200, 403),
        (["Learner"], 403, 403),
        (INSTRUCTOR, 200, 200),
    ):
        user = lms.launch("changing", roles)
        pages = (user.get(f"{spring.path}/{each}") for each in ("gradebook", "settings"))
        assert [each.status_code for each in pages] == [gradebook, settings]
        assert names(spring, removed=False) == ["Changing"] * (gradebook == 403)


def test_nobody_is_known_by_a_name_an_email_or_another_issuers_subject(app, lms, spring, store):
    same = {"name": "Instructor A", "email": "a@example.edu"}
    for subject in ("student-a", "student-b"):
        spring.student(subject, claims=same)
    with running_lms(app) as other:
        other.register()
        namesake = other.launch("instructor-a", INSTRUCTOR)
    assert (len(rows(store, "people")), namesake.get(spring.path).status_code) == (4, 404)
    for person in rows(store, "people"):
        assert User(app).sign_in(person.username, " x").status_code == 422


def test_a_student_whom_the_instructor_removed_stays_out(lms, spring):
    student = spring.student()
    spring.teacher.post(f"{spring.path}/students/{student.line}", act="remove")
    lms.enrol("student-a")
    lms.launch("instructor-a", INSTRUCTOR)
    spring.deliver()
    assert "You were removed" in words(lms.launch("student-a").page)


@pytest.fixture
def moved(course, lms):
    """`course` has a student with work, and has become the LMS course's class."""
    course.homework, course.old = (
        course.assign(due_at="2027-03-09T09:00"),
        course.student(admitted=False),
    )
    course.old.post(f"{course.homework.work}/1", ["0.2333", "100"])
    page = lms.launch("instructor-a", INSTRUCTOR, course.teacher).page
    assert "Have you used prunecv before?" in words(page)
    page = course.teacher.post(page.request.full_path, username="instructor.a", password=PASSWORD)
    page = course.teacher.post(path_of(page), act="move", **{"class": course.id})
    assert path_of(page) == f"{course.path}/lms"
    return course


@pytest.mark.both_databases
def test_an_older_account_is_linked_by_its_password_alone(lms, moved, store):
    assert [each.id for each in rows(store, "classes")] == [moved.id]
    assert path_of(lms.launch("instructor-a", INSTRUCTOR).page) == moved.path
    student = lms.launch("student-a")
    student.get(f"{moved.homework.work}/1")
    student.post("/practice/pooled-error/3", ["0.1139"])
    assert student.post("/lti/account", username="student.a", password="wrong").status_code == 422
    assert len(names(moved)) == 2
    extension = {"act": "extend", "due_at": "2027-04-01T09:00", "reason": "Illness"}
    moved.teacher.post(f"{moved.homework.path}/students/{moved.line('Student A').id}", **extension)
    student.post("/lti/account", username="student.a", password=PASSWORD)
    assert "4 of 4" in words(lms.launch("student-a").page)
    assert names(moved, admitted=True) == names(moved) == ["Student A"]
    assert (len(rows(store, "people")), len(rows(store, "attempts", paper_id=None))) == (2, 1)
    assert [each.student_id for each in rows(store, "extensions")] == [moved.old.line]
    other = lms.launch("student-b").post("/lti/account", username="student.a", password=PASSWORD)
    assert "linked to somebody else" in words(other)


def test_linking_keeps_what_the_newer_line_was_given(lms, moved):
    student = lms.launch("student-a")
    newer = max(each.id for each in rows(moved.store, "students"))
    page = f"{moved.path}/students/{newer}"
    moved.teacher.post(page, name="Student A", section="Two")
    moved.teacher.post(page, act="accommodate", factor="1.5")
    moved.teacher.post(f"{moved.path}/students/{moved.old.line}", act="remove")
    student.post("/lti/account", username="student.a", password=PASSWORD)
    (line,) = rows(moved.store, "students")
    assert (line.section, line.time_percent, line.removed) == ("Two", 150, False)


def test_no_reset_link_parts_a_class_from_the_account_that_the_lms_opens(lms, moved, store):
    reset = f"{moved.path}/students/{moved.old.line}"
    assert "Reset the password" in words(moved.teacher.get(reset))
    earlier = value_of(moved.teacher.post(reset, act="reset"), "one-time")
    lms.launch("student-a").post("/lti/account", username="student.a", password=PASSWORD)
    assert User(moved.app).get(earlier).status_code == 404
    assert "Reset the password" not in words(moved.teacher.get(reset))
    assert "signs in through an LMS" in words(moved.teacher.post(reset, act="reset"))
    assert rows(store, "links", purpose="reset") == []


def test_the_download_names_the_lms_and_a_deleted_account_leaves_nothing(lms, spring, store):
    assistant = lms.launch("ta", ASSISTANT)
    own = {"issuer": lms.issuer, "subject": "ta"}
    assert assistant.get("/progress/data.json").json["lms"] == [own]
    assistant.post("/account", act="delete")
    spring.deliver()
    assert rows(store, "lti_users", subject="ta") == rows(store, "lti_members", subject="ta") == []


def test_linking_that_would_lose_work_changes_nothing(lms, moved, store):
    student = lms.launch("student-a")
    student.post(f"{moved.homework.work}/1", ["0.2", "100"])
    for username in ("student.a", "instructor.a"):
        assert student.post("/lti/account", username=username, password=PASSWORD).status_code == 422
    assert (len(names(moved)), len(rows(store, "papers"))) == (2, 2)


def test_a_course_cannot_take_another_courses_or_instructors_class(lms, moved):
    for teacher in ("instructor-a", "instructor-b"):
        other = LmsCourse(lms, f"autumn of {teacher}", teacher)
        reply = other.teacher.post(f"{other.path}/lms", act="move", **{"class": moved.id})
        assert reply.status_code == 422


@pytest.fixture
def listed(lms):
    """A course whose roster of six takes three pages."""
    lms.enrol("instructor-a", INSTRUCTOR)
    for letter in "abcd":
        lms.enrol(f"student-{letter}", lis_person_sourcedid=f"00{letter}")
    lms.enrol("student-e", status="Inactive")
    course = LmsCourse(lms)
    course.deliver()
    return course


def test_the_whole_roster_is_read_and_a_launch_takes_its_own_line(lms, listed):
    assert names(listed) == ["Student A", "Student B", "Student C", "Student D"]
    assert listed.student("student-d").line == listed.line("Student D").id
    assert (len(names(listed)), listed.line("Student D").student_id) == (4, "00d")
    unopened = listed.teacher.get(f"{listed.path}/students/{listed.line('Student B').id}")
    assert "Change the link" not in words(unopened)
    lms.enrol("student-d", name="Student Z")
    listed.deliver(minutes=59)
    assert names(listed)[-1] == "Student D"
    listed.deliver(minutes=1)
    assert names(listed)[-1] == "Student Z"


@pytest.mark.both_databases
def test_leaving_the_course_deletes_no_work_and_coming_back_restores_it(lms, listed):
    homework, student = listed.assign(), listed.student()
    assistant = lms.launch("ta", ASSISTANT)
    student.post(f"{homework.work}/1", ["0.2333", "100"])
    del lms.rosters["spring"]["student-a"]
    listed.teacher.post(f"{listed.path}/lms", act="sync")
    listed.deliver()
    assert [each.get(listed.path).status_code for each in (student, assistant)] == [404, 404]
    lms.enrol("student-a")
    listed.deliver(hours=1)
    assert "4 of 4" in words(student.get(listed.path))


def test_the_roster_demotes_an_instructor_who_stays_signed_in(lms, listed):
    colleague = lms.launch("instructor-b", INSTRUCTOR)
    lms.enrol("instructor-b", ASSISTANT)
    listed.deliver(hours=1)
    pages = (colleague.get(f"{listed.path}/{each}") for each in ("gradebook", "settings"))
    assert [each.status_code for each in pages] == [200, 403]


def test_a_student_who_has_never_launched_can_be_given_a_grade(lms, listed):
    homework = listed.linked()
    about = f"{homework.path}/students/{listed.line('Student B').id}"
    listed.teacher.post(about, problem=homework.problem_id(), points="3", reason="On paper")
    listed.deliver(minutes=1)
    assert lms.grades() == {"student-b": (3, 4)}


def test_a_roster_that_is_cut_short_or_empty_removes_nobody(lms, listed):
    for replies in ([None, ("", 500)], [{"members": []}], [{"error": 1}], ["<p>Sign in"]):
        lms.troubles["/members"] = replies
        listed.deliver(hours=1)
        assert names(listed, removed=True) == []
        assert "The roster could not be read" in words(listed.teacher.get(f"{listed.path}/lms"))


def test_a_next_page_is_found_however_its_link_is_written(lms, listed):
    first = {"members": [{"user_id": "instructor-a", "roles": INSTRUCTOR}]}
    rest = f"{lms.address}/spring/members"
    for link in (
        f"<{rest}>; rel=next",
        f'<{rest}?a=1;b=2,3>; REL="Next"',
        '</nowhere>; rel="differences", <members>; title="a=b"; rel="last next"',
    ):
        lms.troubles["/members"], lms.calls = [(first, 200, {"Link": link})], []
        listed.deliver(hours=1)
        assert (names(listed, removed=True), lms.calls.count("/spring/members")) == ([], 4), link


def test_a_next_page_at_another_site_is_not_called(app, lms, listed):
    with running_lms(app) as other:
        onward = {"Link": f'<{other.address}/spring/members>; rel="next"'}
        lms.troubles["/members"] = [({"members": []}, 200, onward)]
        listed.deliver(hours=1)
    assert other.calls == []
    assert f"--site {other.address}" in words(listed.teacher.get(f"{listed.path}/lms"))
