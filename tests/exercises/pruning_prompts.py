"""Reading a pruning exercise as a learner would, and scoring its subtrees by brute force."""

import re
from fractions import Fraction

from prunecv.calculators.catalogue import CALCULATORS
from prunecv.exercises.catalogue import families
from prunecv.exercises.marking import mark
from prunecv.render.markdown import markdown


def drawn(slug):
    """For 300 seeds: the prompt, each question with its key, and the exercise."""
    for seed in range(300):
        exercise = families()[slug].variant(seed).exercise
        asked = [(part.asks, key_of(part)) for part in exercise.parts]
        yield markdown(exercise.prompt), asked, exercise


def key_of(part):
    return part.shown_key if hasattr(part, "options") else part.key


def tables(prompt):
    """The first number in each cell of each table's body."""
    return [
        [
            [Fraction(cell.split()[0]) for cell in line.split("|")[1:-1]]
            for line in block.splitlines()[2:]
        ]
        for block in prompt.split("\n\n")
        if block.startswith("| ")
    ]


def found(pattern, text):
    return Fraction(re.search(pattern, text)[1])


def winner(risks, alpha):
    """`risks` maps a number of leaves to its risk."""
    return min((risk + alpha * leaves, leaves) for leaves, risk in risks.items())[1]


def posed(slug, given):
    family = families()[slug]
    return family.pose(family.adapter.validate_python(given))


def parts_of(slug, **given):
    return posed(slug, given).parts


def solution_of(slug, **given):
    return markdown([block for step in posed(slug, given).steps for block in step.working])


def causes(parts, at, *typed):
    return [mark(parts[: at + 1], [*[""] * at, text])[at].mistake.name for text in typed]


def outcomes(parts, *typed):
    return [verdict.outcome for verdict in mark(parts[: len(typed)], typed)]


def linked_choice(exercise):
    link = exercise.link
    result = CALCULATORS[link.calculator].calculate(link.table, **link.options).as_json()
    return next(each for each in result["candidates"] if each["selected"])
