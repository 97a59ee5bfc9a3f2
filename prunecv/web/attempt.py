"""A learner's work on an exercise so far, read from its form and marked."""

from collections.abc import Mapping
from dataclasses import dataclass

from prunecv.exercises.catalogue import mistake_labels
from prunecv.exercises.marking import Verdict, mark
from prunecv.exercises.model import ChoicePart, Exercise, Part
from prunecv.worked.blocks import Step

VERDICT_TITLES = {
    "correct": "Correct",
    "carried": "Carried forward",
    "mistake": "Not yet",
    "imprecise": "Nearly",
    "wrong": "Not yet",
    "unreadable": "Not read",
    "blank": "No answer yet",
}


@dataclass(frozen=True)
class PartView:
    number: int
    part: Part
    typed: str
    verdict: Verdict | None

    @property
    def is_choice(self) -> bool:
        return isinstance(self.part, ChoicePart)

    @property
    def mistake(self) -> str:
        """The named mistake, to follow a colon."""
        if not (self.verdict and self.verdict.mistake):
            return ""
        label = mistake_labels()[self.verdict.mistake.name]
        return label[0].lower() + label[1:]

    @property
    def title(self) -> str:
        return VERDICT_TITLES[self.verdict.outcome] if self.verdict else ""


@dataclass(frozen=True)
class Attempt:
    exercise: Exercise
    parts: tuple[PartView, ...]
    hints: int
    solution: bool
    pressed: str

    @property
    def shown_hints(self) -> tuple[Step, ...]:
        return self.exercise.steps[: self.hints]

    @property
    def has_more_hints(self) -> bool:
        return self.hints < len(self.exercise.steps) and not self.solution

    @property
    def finished(self) -> bool:
        return all(view.verdict and view.verdict.outcome == "correct" for view in self.parts)


def read_attempt(exercise: Exercise, form: Mapping[str, str]) -> Attempt:
    """The pressed button is `act`: a part's number, "all", "hint" or "solution".

    A verdict stays while its `checked-N` field holds the text that it was given for. Answers that
    come with no button, as from a script, are all marked.
    """
    numbers = range(1, len(exercise.parts) + 1)
    typed = [form.get(f"part-{number}", "") for number in numbers]
    answered = any(f"part-{number}" in form for number in numbers)
    submitted = form.get("edit", "calculate") == "calculate" and "example" not in form
    act = form.get("act", "all" if answered and submitted else "")
    views = []
    for number, part, text, verdict in zip(
        numbers, exercise.parts, typed, mark(exercise.parts, typed), strict=True
    ):
        shown = act in ("all", str(number)) or (text and form.get(f"checked-{number}") == text)
        views.append(PartView(number, part, text, verdict if shown else None))
    seen = next((at for at in range(len(exercise.steps) + 1) if form.get("hints") == str(at)), 0)
    hints = min(seen + (act == "hint"), len(exercise.steps))
    return Attempt(exercise, tuple(views), hints, act == "solution" or "solved" in form, act)
