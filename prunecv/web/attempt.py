"""A learner's work on an exercise so far, read from its form and marked."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from flask import request, session

from prunecv.exercises.catalogue import mistake_label
from prunecv.exercises.marking import Verdict, mark
from prunecv.exercises.model import Exercise, Part
from prunecv.study.attempts import MAX_TYPED
from prunecv.worked.blocks import Step
from prunecv.worked.notation import uncapitalised

VERDICT_TITLES = {
    "correct": "Correct",
    "carried": "Carried forward",
    "mistake": "Not yet",
    "imprecise": "Nearly",
    "wrong": "Not yet",
    "unreadable": "Not read",
    "blank": "No answer yet",
}
PAST_TITLES = VERDICT_TITLES | {"mistake": "Wrong", "wrong": "Wrong", "blank": "No answer"}

_FIELD = re.compile(r"part-([1-9][0-9]?)")


@dataclass(frozen=True)
class PartView:
    number: int
    part: Part
    typed: str
    verdict: Verdict | None

    @property
    def mistake(self) -> str:
        """The named mistake, to follow a colon."""
        if not (self.verdict and self.verdict.mistake):
            return ""
        return uncapitalised(mistake_label(self.verdict.mistake.name))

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
        return any(step.idea for step in self.exercise.steps[self.hints :]) and not self.solution

    @property
    def finished(self) -> bool:
        return all(view.verdict and view.verdict.outcome == "correct" for view in self.parts)


def typed_parts(fields: Mapping[str, str]) -> dict[int, str]:
    return {
        int(found[1]): text for name, text in fields.items() if (found := _FIELD.fullmatch(name))
    }


def brought_back() -> dict[int, str]:
    """Answers that a refused request put in the address, so that they need not be typed again.

    The address also holds a secret of this browser's, or anyone's link could fill in a test.
    """
    return typed_parts(request.args) if request.args.get("back", "") == session.get("back") else {}


def way_back() -> str:
    """The address of this page, with any answers that were sent to it."""
    typed = {
        f"part-{part}": text[:MAX_TYPED] for part, text in typed_parts(request.form).items() if text
    }
    here = request.script_root + quote(request.path)
    if not typed or "stamp-" in "".join(request.form):  # The page's script keeps these itself.
        return here
    back = session.setdefault("back", secrets.token_hex(8))
    return f"{here}?{urlencode({**dict(list(typed.items())[:12]), 'back': back})}"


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
