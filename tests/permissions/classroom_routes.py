from tests.permissions.roles import CLASS, EVERYONE, INSTRUCTORS, STAFF, admit
from tests.using import DRAWN, rows, value_of

TEACHING = """settings personal_links import_roster new_assignment terms assignment set_file export
    new_question problem changes marks admit assistants section_times weights ready_made_term
    pools publish"""
MARKING = "students student grades grades_file results work live"
ADMITTED = {
    **admit(EVERYONE, "classes.index classes.assist"),
    **admit(CLASS | STAFF, "classes.show"),
    **admit(CLASS, "work.assignment work.problem work.practise"),
    **admit(INSTRUCTORS, "classes.create"),
    **admit(
        {"student"}, "papers.resume papers.question papers.save papers.turn papers.clock papers.end"
    ),
    **{f"classes.{name}": {"instructor"} for name in TEACHING.split()},
    **{f"classes.{name}": STAFF for name in MARKING.split()},
}


def prepare(scene):
    course = scene.course
    link = value_of(course.teacher.post(f"{course.path}/assistants", act="invite"), "one-time")
    teacher, student = course.teacher, scene.users["student"]
    test = course.assign(DRAWN * 3, kind="test", access_code="oak", room="127.0.0.1", open_book="1")
    teacher.post(f"{test.path}/pools", problem=[test.problem_id(1), test.problem_id(2)], draws=1)
    test.time_sections(
        {rows(course.store, "students", id=student.line)[0].section: ("", "2027-06-01T12:00")}
    )
    student.post(test.work, access_code="elm")
    teacher.post(f"{course.path}/weights", title="Homework", weight="40", kind="homework")
    scene.pages["student"].append(test.work)
    scene.pages["instructor"] += [
        *(f"{course.path}/{tab}" for tab in ("assistants", "weights", "term")),
        *(f"{test.path}/{tab}" for tab in ("pools", "sections", "live", "terms")),
    ]
    scene.pages["visitor"].append(link.removeprefix("http://localhost"))
    return {"invitation": link.rpartition("/")[2]}
