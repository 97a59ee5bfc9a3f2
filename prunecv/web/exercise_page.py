"""The page of a practice exercise: it marks for anyone, and saves for a browser with a token."""

import re
from collections.abc import Mapping
from contextlib import suppress

from flask import render_template, request, session
from flask_wtf.csrf import validate_csrf
from wtforms import ValidationError

from prunecv.calculators.catalogue import CALCULATORS
from prunecv.exercises.exam import as_exam
from prunecv.exercises.family import Variant
from prunecv.lessons import lesson_for
from prunecv.reading.errors import InputError
from prunecv.store.database import UNAVAILABLE
from prunecv.study import attempts, practice
from prunecv.study.practice import Posed, Work
from prunecv.web import who
from prunecv.web.attempt import Attempt, read_attempt
from prunecv.web.calculators import address
from prunecv.web.pages import is_htmx

SAVED = "saved"

_ONWARD = re.compile(r"/(review|mock-exam)(/[a-z0-9-]+)+")
_SOLUTIONS_REMEMBERED = 8


def show(variant: Variant, form: str | None = None, **page: object) -> str:
    posed = Posed(variant, as_exam(variant) if form else variant.exercise)
    who.visitor_token()
    fields = request.form if request.method == "POST" else _as_left(posed)
    attempt = read_attempt(posed.exercise, fields)
    kept = _save(posed, attempt) if attempt.pressed else ""
    if is_htmx():
        return render_template("practice/update.html", attempt=attempt, kept=kept)
    link, onward = variant.exercise.link, request.args.get("next", "")
    return render_template(
        "practice/exercise.html",
        attempt=attempt,
        kept=kept,
        variant=variant,
        form=form,
        lesson=lesson_for(variant.family.slug),
        calculator=link and address(CALCULATORS[link.calculator], link.table, link.options),
        onward=onward if _ONWARD.fullmatch(onward) else None,
        **page,
    )


def _as_left(posed: Posed) -> Mapping[str, str]:
    """The form's fields as the learner left them, if they have been here before."""
    with suppress(*UNAVAILABLE):
        person = who.person()
        if found := person and practice.so_far(who.store(), person, posed):
            row, answers = found
            fields = {"act": "", "hints": str(row.hints)}
            for at, text in enumerate(attempts.latest_texts(answers, len(posed.exercise.parts)), 1):
                fields[f"part-{at}"] = fields[f"checked-{at}"] = text
            return fields | ({"solved": "1"} if row.solution_seen else {})
    return {}


def _save(posed: Posed, attempt: Attempt) -> str:
    """`SAVED`, or why not, or nothing if there was nothing to save."""
    if "csrf_token" not in request.form:
        return ""
    checked = {
        view.number: (view.typed, view.verdict)
        for view in attempt.parts
        if attempt.pressed in ("all", str(view.number))
        and view.verdict
        and view.verdict.value is not None
    }
    seen = session.get("solved", [])
    try:
        validate_csrf(request.form["csrf_token"])
        if checked or (attempt.pressed in ("hint", "solution") and who.person()):
            work = Work(checked, attempt.hints, attempt.solution or posed.numbers in seen)
            practice.record(who.store(), who.saver(), posed, work, who.visitor_bytes())
            return SAVED if checked else ""
    except ValidationError:
        return "This page was out of date, or cookies are off. Check your answer again to save it."
    except InputError as error:
        return str(error)
    except UNAVAILABLE:
        return "The server could not store it. Check your answer again in a moment."
    if attempt.solution and posed.numbers not in seen:
        # Nothing is stored before a first answer, which must still not count after a reload.
        session["solved"] = [*seen, posed.numbers][-_SOLUTIONS_REMEMBERED:]
    return ""
