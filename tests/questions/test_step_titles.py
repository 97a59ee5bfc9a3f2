"""The title of a part's own step names only a part that the learner can see."""

from prunecv.catalogue.sets import read_set
from prunecv.questions.exam import as_exam

QUESTION = """
title = "Leaves"
prompt = "A binary tree has <<splits>> splits."
[given]
splits = "between(3, 30)"
[[part]]
asks = "How many leaves has it?"
answer = "splits + 1"
places = 0
exam = true
solution = "One more than the splits."
[[part]]
asks = "How many nodes has it?"
answer = "2 * splits + 1"
places = 0
exam = true
solution = "The splits and the leaves."
"""
FAMILY = read_set(QUESTION).problems[0].family


def titles(exercise):
    return tuple(step.title for step in exercise.steps)


def test_in_parts_each_step_says_which_part_it_is_for():
    assert titles(FAMILY.variant(1).exercise) == ("The method for part 1", "The method for part 2")


def test_a_part_that_is_asked_alone_has_no_number_in_its_solution():
    asked = [as_exam(FAMILY.variant(seed)) for seed in range(12)]
    assert {(each.parts[0].asks, *titles(each)) for each in asked} == {
        ("How many leaves has it?", "The method", "A related step"),
        ("How many nodes has it?", "A related step", "The method"),
    }
