"""Learning a mistake from a class, and each problem's difficulty."""

import re

import pytest
from scipy.stats import pearsonr

from prunecv.classroom import demo_bank, gradebook, item_analysis
from prunecv.render import proofing
from prunecv.study.people import Person
from tests.bank.test_bank import numbers
from tests.bank.writing import MEAN, assign, upload
from tests.classroom import handing_in
from tests.using import DRAWN, WRITTEN, outcomes, path_of, pooled_rate, rows, words

NAMED = {"act": "name", "mistake": "Lost a degree", "feedback": "All <<n>> count."}


@pytest.fixture(autouse=True)
def _few_draws(monkeypatch):
    monkeypatch.setattr(proofing, "DRAWS", 3)


@pytest.fixture
def students(course):
    return [course.student(f"Student {at}") for at in range(6)]


def slip(student, work):
    n, total = numbers(student.get(f"{work}/1"))
    return student.post(f"{work}/1", [f"{total / (n - 1):.2f}"]), n


@pytest.mark.both_databases
def test_a_named_formula_explains_stored_and_later_answers_and_changes_no_mark(course, students):
    teacher, question = course.teacher, upload(course.teacher, MEAN)
    homework = assign(course, question)
    *slipped, wild, waiting, absent = students
    assert [outcomes(slip(each, homework.work)[0]) for each in slipped] == [["wrong"]] * 3
    wild.get(f"{homework.work}/1")
    wild.post(f"{homework.work}/1", ["-5"])
    waiting.get(f"{homework.work}/1")
    page, part = f"{homework.problem()}/mistakes", {"part": "average"}
    assert "Part 1: 4 answers from 4 students" in words(teacher.get(page))
    assert "3 students gave key * n / (n - 1)" in words(teacher.get(page))

    def tried(formula, **more):
        return words(teacher.post(page, **{"act": "try"} | more, **part, answer=formula))

    assert "It explains 3 of 4 answers , from 3 students" in tried("total / (n - 1)")
    assert "It explains 0 of 4" in tried("total / n")
    assert "explains none" in tried("total / n", **NAMED)
    assert "perhaps “total”" in tried("totl")
    assert "already has" in tried("total / (n - 1)", **NAMED | {"mistake": "Gave the total"})
    assert "now explains 3 stored answers" in tried("total / (n - 1)", **NAMED, to_bank="1")
    assert "Lost a degree 3 students" in words(teacher.get(f"{homework.path}/results"))
    assert {homework.grade(each) for each in slipped} == {"0 of 1"}
    assert "Today’s key would change no mark" in words(teacher.get(f"{homework.problem()}/marks"))

    follow_up = path_of(teacher.post(f"{homework.path}/results", mistake="own:Lost a degree"))
    again = f"/work/{follow_up.rpartition('/')[2]}"
    for student, work in ((waiting, homework.work), (absent, homework.work), (slipped[0], again)):
        reply, n = slip(student, work)
        assert (outcomes(reply), f"All {n} count." in words(reply)) == (["mistake"], True)
    assert 'mistake = "Lost a degree"' in teacher.get(f"{question}.toml").text

    teacher.post(page, act="forget", name="Lost a degree")
    assert "Part 1: 6 answers from 6 students" in words(teacher.get(page))


def test_one_too_few_under_a_root_is_suggested(course, students):
    error = MEAN.replace('"total / n"', '"total / sqrt(n)"')
    homework = assign(course, upload(course.teacher, error))
    for student in students[:3]:
        n, total = numbers(student.get(f"{homework.work}/1"))
        student.post(f"{homework.work}/1", [f"{total / (n - 1) ** 0.5:.2f}"])
    page = words(course.teacher.get(f"{homework.problem()}/mistakes"))
    assert "3 students gave key * sqrt(n / (n - 1))" in page


def test_a_mistake_in_a_bundled_question_is_kept_for_the_classs_later_work(course, students):
    teacher, first = course.teacher, course.assign(DRAWN, kind="test")
    for student in students[:2]:
        paper = first.start(student)
        student.post(f"{paper}/1", [-pooled_rate(words(student.get(f"{paper}/1")))])
    page = teacher.get(f"{first.problem()}/mistakes")
    assert "2 students gave -key" in words(page)
    part = re.search(r'name="part" value="([^"]*)"', page.text)[1]
    teacher.post(path_of(page), part=part, answer="-key", **NAMED | {"feedback": "Mind the sign."})
    assert "Mind the sign" not in words(students[1].get(f"{paper}/1"))
    teacher.post(first.problem(), act="save", points="3", case="unequal-folds")
    assert "Mind the sign." in teacher.get(f"{first.path}/set.toml").text

    later = course.assign(DRAWN)
    rate = pooled_rate(words(students[2].get(f"{later.work}/1")))
    assert "Mind the sign." in words(students[2].post(f"{later.work}/1", [-rate]))


def test_difficulty_and_discrimination_agree_with_scipy(course, students, store):
    others = [
        WRITTEN.replace("6 splits", f"{n} splits").replace('"7"', f'"{n + 1}"') for n in (3, 4)
    ]
    homework = course.assign(WRITTEN + "".join(others).replace("points = 2", "points = 1", 1))
    right = [(1, 1, 1), (1, 1, 0), (1, 0, 1), (0, 0, 1), (0, 0, 0)]
    for student, own in zip(students, right, strict=False):
        student.get(f"{homework.work}/1")
        for at, (key, is_right) in enumerate(zip((7, 4, 5), own, strict=True), start=1):
            if is_right or at != 2:  # The second is left blank by those who cannot do it.
                student.post(f"{homework.work}/{at}", [key if is_right else 99])
    students[5].get(f"{homework.work}/1")
    with store.read() as connection:
        book = gradebook.read(connection, course.id, homework.id)
    items = item_analysis.of_assignment(store, book, homework.id)
    assert [(each.students, each.mean) for each in items] == [(5, 0.6), (5, 0.4), (5, 0.6)]
    expected = pearsonr([a for a, _, _ in right], [b + 2 * c for _, b, c in right]).statistic
    assert items[0].discrimination == pytest.approx(expected)


def test_a_key_is_doubted_only_on_a_correlation_that_chance_would_seldom_give():
    cases = [(7, -0.38), (7, -0.7), (30, -0.38), (500, -0.1)]
    verdicts = [item_analysis.Item(None, n, 0.5, r).verdict for n, r in cases]
    assert verdicts == ["weak", "check its key", "check its key", "weak"]


def test_a_hand_in_keeps_its_mark_and_counts_only_once_it_is_marked(course, students, store):
    teacher, homework = course.teacher, course.assign(handing_in.ESSAY)
    for student in students[:2]:
        student.get(f"{homework.work}/1")
        student.post(f"{homework.work}/1", ["14", "It adds one."])
    teacher.post(homework.path, act="release")
    handing_in.mark(teacher, homework, handing_in.attempt_of(homework, students[0]), 2, ["1", "3"])
    results = words(teacher.get(f"{homework.path}/results"))
    assert ("problem 1 1 33% hard" in results, "2 answers from 2" in results) == (True, True)
    named = NAMED | {"feedback": "Count once.", "part": "How many leaves has it?"}
    page = teacher.post(f"{homework.problem()}/mistakes", answer="2 * key", **named)
    assert "now explains 2 stored answers" in words(page)
    teacher.post(path_of(page), act="forget", name=NAMED["mistake"])
    assert homework.grade(students[0]) == "3 of 9"

    source = """prompt = "A binary tree has 6 splits."
part = [{ answer = "7" }, { answer = "1" }, { hand_in = "file" }]"""
    teacher.post(homework.problem(), act="save", points="9", source=source)
    assert "Today’s key cannot mark" in words(teacher.get(f"{homework.problem()}/marks"))


def test_the_demo_has_one_learned_mistake_and_one_left_to_find(course, students, store, clock):
    def person(user):
        (row,) = rows(store, "people", username=user.username)
        return Person(row.id, row.role, row.name, row.username)

    everyone = [*students, course.student("Student 6")]
    due = clock().replace(year=2028)
    new = demo_bank.add(store, person(course.teacher), course.id, [*map(person, everyone)], due)
    page = words(course.teacher.get(f"{course.path}/assignments/{new}/results"))
    assert "Gave the variance of the mean 2 students" in page
    assert [it.part for it in rows(store, "answers", outcome="wrong")] == [2, 2]
