"""Whether a practice exercise is done or missed, which its first answers decide."""

from typing import Literal

from prunecv.work.attempts import Answer, Attempt

PracticeState = Literal["untried", "started", "done", "missed"]


def first_answers(attempt: Attempt) -> list[Answer]:
    """Each part's first try. One that is imprecise, or follows the solution, is none."""
    first: dict[int, Answer] = {}
    for answer in attempt.answers:
        is_copied = answer.after_solution and attempt.solution_seen
        if not is_copied and answer.outcome not in ("imprecise", "blank"):
            first.setdefault(answer.part, answer)
    return list(first.values())


def is_settled(attempt: Attempt) -> bool:
    """Whether every part has had a try, or the solution has been seen."""
    return attempt.solution_seen or len(first_answers(attempt)) == len(attempt.parts)


def practice_state(attempt: Attempt) -> PracticeState:
    first = first_answers(attempt)
    if not all(answer.credit for answer in first):
        return "missed"
    if len(first) == len(attempt.parts):
        return "done"
    if attempt.solution_seen:
        return "missed"
    return "started" if attempt.answers or attempt.hints else "untried"
