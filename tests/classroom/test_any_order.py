"""An instructor and two students act in any order, and the promises about release hold.

The second student is in a section, and a test may draw from a pool. Only pages are looked at, so
nothing here shares the code's reasoning about times.
"""

import re
from contextlib import contextmanager
from datetime import timedelta
from itertools import count
from zoneinfo import ZoneInfo

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from sqlalchemy import event

from tests.using import DRAWN, JSON, WRITTEN, Course, path_of, pooled_rate, rows, words

OWN_KEY = "One more than the splits"
WHO = st.sampled_from([0, 1])
MINUTES = st.sampled_from([-90, 20, 45, 200])


class Term(RuleBasedStateMachine):
    """A question is known by its table of folds, or as "own" if it is the instructor's own."""

    def __init__(self, first, students, clock):
        super().__init__()
        self.clock, self.start, self.students = clock, clock(), students
        self.course = Course(first.app, first.teacher)
        self.teacher, self.wrong = first.teacher, count(900)
        self.removed, self.grades = set(), [0.0, 0.0]
        self.solved = [set(), set()]  # The questions whose solutions each could have seen.
        self.was_graded = [False, False]
        for student, name in zip(students, ("Ann", "Bob"), strict=True):
            student.post(self.course.link)
            student.line = self.course.line(name).id
            self.teacher.post(f"{self.course.path}/students/admit", student=student.line)
        self.course.move(students[1], "Late")

    def teardown(self):
        self.teacher.post(f"{self.course.path}/settings", act="archive")
        self.teacher.post(
            f"{self.course.path}/settings", act="delete", confirm="Statistical learning"
        )
        self.clock.time = self.start

    def time_in(self, minutes):
        local = (self.clock() + timedelta(minutes=minutes or 0)).astimezone(
            ZoneInfo("America/Chicago")
        )
        return f"{local:%Y-%m-%dT%H:%M}" if minutes else ""

    @contextmanager
    def unrecorded(self):
        """What could be seen matters, so looking must leave no trace for the server to rely on."""

        def undo(connection):
            connection.exec_driver_sql("ROLLBACK")

        event.listen(self.course.store.engine, "commit", undo)
        yield
        event.remove(self.course.store.engine, "commit", undo)

    def grade(self, who):
        return float(self.it.grade(self.students[who]).replace("not started", "0").split()[0])

    @initialize(
        kind=st.sampled_from(["homework", "test"]),
        due=st.sampled_from([60, 60, None]),
        release=st.sampled_from([None, None, 120]),
        extension=st.sampled_from([200, None]),
        section=st.sampled_from([100, None]),
        is_pooled=st.booleans(),
    )
    def assign(self, kind, due, release, extension, section, is_pooled):
        times = {"due_at": self.time_in(due), "release_at": self.time_in(release)}
        terms = {"kind": kind, "minutes": "30", "tries": "20", "open_book": "1"}
        self.is_test, self.is_pooled = kind == "test", kind == "test" and is_pooled
        if self.is_pooled:
            self.it = self.course.assign(
                DRAWN + WRITTEN + DRAWN, **terms, **times, shuffle_order="1"
            )
            both = [self.it.problem_id(1), self.it.problem_id(3)]
            self.teacher.post(f"{self.it.path}/pools", problem=both, draws=1)
        else:
            self.it = self.course.assign(DRAWN + WRITTEN, **terms, **times)
        self.time_the_section(None, section)
        self.extend(1, extension, 0, False)
        self.open(0)

    @rule(minutes=st.sampled_from([10, 35, 70, 130]))
    def wait(self, minutes):
        self.clock.advance(minutes=minutes)

    @rule(due=MINUTES | st.none(), late=st.booleans())
    def move_the_due_time(self, due, late):
        until = self.time_in(due + 40) if due and late else ""
        self.it.change(due_at=self.time_in(due), late_until=until, release_at="", anyway="1")

    @rule(
        who=WHO, due=MINUTES | st.none(), extra=st.sampled_from([0, 30, 300]), reopen=st.booleans()
    )
    def extend(self, who, due, extra, reopen):
        fields = {"due_at": self.time_in(due), "extra_minutes": extra, "reopen": ["1"] * reopen}
        self.teacher.post(self.it.about(self.students[who]), act="extend", **fields)

    @rule(opens=st.sampled_from([None, None, 15]), due=MINUTES | st.none())
    def time_the_section(self, opens, due):
        if "Section Late" in self.teacher.get(f"{self.it.path}/sections").text:
            self.it.time_sections({"Late": (self.time_in(opens), self.time_in(due))}, anyway="1")

    @rule(who=WHO, section=st.sampled_from(["Late", ""]))
    def change_section(self, who, section):
        self.course.move(self.students[who], section)

    @rule(who=WHO, factor=st.sampled_from(["1", "1.5", "5"]))
    def accommodate(self, who, factor):
        self.course.accommodate(self.students[who], factor)

    @rule(act=st.sampled_from(["release", "reopen", "shorten"]))
    def close_or_open(self, act):
        self.teacher.post(self.it.path, act=act)

    @rule(minutes=st.sampled_from([0, 70]))
    def archive_for_a_while(self, minutes):
        self.teacher.post(f"{self.course.path}/settings", act="archive")
        self.wait(minutes)
        self.what_is_released_stays_released()
        self.teacher.post(f"{self.course.path}/settings", act="reopen")

    @rule(who=WHO)
    def remove_or_restore(self, who):
        self.removed ^= {who}
        act = "remove" if who in self.removed else "restore"
        self.teacher.post(f"{self.course.path}/students/{self.students[who].line}", act=act)

    @rule(who=WHO)
    def hand_in(self, who):
        if page := self.open(who):
            self.students[who].post(f"{page}/end")

    def open(self, who):
        """The address of the student's questions, if they can answer them."""
        reply = self.students[who].post(self.it.work)
        return path_of(reply).rpartition("/")[0] if reply.status_code == 200 else None

    def place_of(self, who, is_own):
        """Where the student's paper asks the instructor's own question, or else the other."""
        store = self.course.store
        person = rows(store, "students", id=self.students[who].line)[0].person_id
        asked = rows(store, "attempts", person_id=person, problem_id=self.it.problem_id(2))
        own = next((each.position for each in asked if each.position), 2)
        return own if is_own else 3 - own

    @rule(who=WHO, is_own=st.booleans(), is_right=st.booleans())
    def answer(self, who, is_own, is_right):
        student, page = self.students[who], self.open(who)
        if page is None:
            return
        position = self.place_of(who, is_own)
        shown = words(student.get(f"{page}/{position}"))
        question = "own" if is_own else tables_in(shown)[0]
        key = "7" if is_own else pooled_rate(shown)
        before = self.grade(who)
        student.post(f"{page}/{position}", [key if is_right else next(self.wrong)])
        self.grades[who] = after = self.grade(who)
        if question in self.solved[who] or question in self.solved[1 - who] & {"own"}:
            assert after <= before, "credit was earned after the key could be seen"
        elif is_right and "is held" not in shown:
            assert after > 0, "a right answer, given in time, earned nothing"

    @rule(who=WHO)
    def send_the_own_key_whatever_the_time(self, who):
        person = rows(self.course.store, "students", id=self.students[who].line)[0].person_id
        papers = rows(self.course.store, "papers", person_id=person, assignment_id=self.it.id)
        path = f"/papers/{papers[0].id}" if papers and self.is_test else self.it.work
        before = self.grade(who)
        self.students[who].post(f"{path}/{self.place_of(who, True)}", ["7"], JSON, stamp__1="1")
        self.grades[who] = after = self.grade(who)
        assert after <= before or not any("own" in each for each in self.solved)

    @invariant()
    def no_instructors_edit_takes_a_mark_away(self):
        now = [self.grade(who) for who in (0, 1)]
        assert all(new >= old for new, old in zip(now, self.grades, strict=True))
        self.grades = now

    @invariant()
    def what_is_released_stays_released(self):
        for who in {0, 1} - self.removed:
            student = self.students[who]
            with self.unrecorded():
                overview = words(student.get(self.it.work))
                paths = ("1", *["3"] * self.is_pooled, "2", "2/practice/1")
                *drawn, own, practice = (student.get(f"{self.it.work}/{each}") for each in paths)
            if "Your clock is running" in overview:
                continue
            # Each set of numbers is followed by its solution, if that is shown.
            pieces = [it for page in drawn for it in words(page).split("Your earlier numbers")]
            solved = {tables_in(each)[0] for each in pieces if " Solution " in each}
            solved |= {"own"} if OWN_KEY in own.text else set()
            is_graded = bool(re.search(r"[\d.]+ of [\d.]+ points", overview))
            assert solved >= self.solved[who] - {"own"}
            assert is_graded >= self.was_graded[who]
            if "handed in" in overview and (not is_graded or "so far" in overview):
                assert "Your grade so far" not in student.get(self.course.path).text
            if "own" in self.solved[who] and "Not answered" not in words(own):
                assert "own" in solved or "is held" in words(own) or not path_of(own).endswith("/2")
            self.solved[who] |= solved | ({"own"} if practice.status_code == 200 else set())
            self.was_graded[who] = is_graded

    @invariant()
    def nobody_can_still_earn_with_a_key_that_is_out(self):
        if not any("own" in each for each in self.solved):
            return
        for who in {0, 1} - self.removed:
            overview = words(self.students[who].get(self.it.work))
            if "Check each part as you go" in overview or "Your clock is running" in overview:
                assert "is held" in words(self.students[who].get(f"{self.open(who)}/2")) or (
                    self.grade(who) >= 2
                )


def tables_in(text):
    return re.findall(r"Records in the fold (?:\d+ )+\d+ leaves (?:\d+ )+", text)


def test_the_promises_hold_in_any_order(course, clock):
    students = [course.student(name) for name in ("Ann", "Bob")]
    quick = settings(
        max_examples=30,
        stateful_step_count=25,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    run_state_machine_as_test(lambda: Term(course, students, clock), settings=quick)
