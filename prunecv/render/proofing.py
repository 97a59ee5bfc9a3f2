"""What an author should be told about a problem that is valid, but may not be what was meant."""

from prunecv.exercises.own import Question
from prunecv.exercises.sets import Problem
from prunecv.render import prose


def warnings_for(problem: Problem) -> list[str]:
    found = problem.warnings()
    if problem.fixed and isinstance(question := problem.fixed.given, Question):
        feedback = (each.feedback for each in question.wrong)
        texts = (question.prompt, question.hint, question.solution, *question.choices, *feedback)
        found += [fault for text in texts for fault in prose.faults(text)]
    return found
