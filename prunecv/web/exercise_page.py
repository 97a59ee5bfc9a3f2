"""The page of a practice exercise: it marks for anyone, and saves for a browser with a token."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from flask import render_template, request
from flask_wtf.csrf import validate_csrf
from wtforms import ValidationError

from prunecv.catalogue.calculators import CALCULATORS
from prunecv.lessons import lesson_for, outline
from prunecv.parsing.errors import InputError
from prunecv.questions.exam import as_exam
from prunecv.questions.family import Variant
from prunecv.store.database import UNAVAILABLE
from prunecv.study import difficulty, practice
from prunecv.study.practice import Note, ShownVariant
from prunecv.web import course, who
from prunecv.web.attempt import responses_in, typed_parts, unsaved_page
from prunecv.web.calculators import address
from prunecv.web.pages import is_htmx
from prunecv.work.pages import Page, page_of
from prunecv.work.submitting import Submitted
from prunecv.work.terms import PRACTICE

_ONWARD = re.compile(r"/(review|mock-exam|plan)(/[a-z0-9-]+)+")


@dataclass(frozen=True)
class Practised:
    """An exercise's page, and whether its answer was saved.

    `problem` says why a press was marked and not saved.
    """

    page: Page
    is_saved: bool = False
    problem: str = ""


def show(
    variant: Variant,
    form: str | None = None,
    note: Note | None = None,
    marks: Callable[[], object] | None = None,
    **page: object,
) -> str:
    """A set or a tally takes a `note` of the press. Its `marks` are read after that."""
    shown = ShownVariant(variant, as_exam(variant) if form else variant.exercise)
    done = pressed(shown, request.form, note) if request.method == "POST" else as_left(shown)
    page["marks"] = marks and marks()
    if is_htmx():
        return render_template("practice/update.html", work=done.page, practised=done, **page)
    link, onward = variant.exercise.link, request.args.get("next", "")
    family, seed = variant.family, variant.seed
    lesson = lesson_for(family.slug, None if seed is None else family.case_of(seed))
    return render_template(
        "practice/exercise.html",
        work=done.page,
        practised=done,
        variant=variant,
        form=form,
        levels=difficulty.levels_of(family),
        chapter=outline.chapters().get(lesson.chapter) if lesson else None,
        lesson=lesson,
        calculator=link and address(CALCULATORS[link.calculator], link.table, link.options),
        onward=onward if _ONWARD.fullmatch(onward) else None,
        **page,
    )


def as_left(shown: ShownVariant) -> Practised:
    """The exercise as the learner left it, if they have been here before."""
    who.visitor_token()
    with suppress(*UNAVAILABLE):
        if person := who.person():
            attempt = practice.as_left(who.store(), person, shown)
            return Practised(page_of(Submitted(attempt), PRACTICE, shown.exercise, {}))
    return Practised(unsaved_page(shown.exercise, {}))


def pressed(shown: ShownVariant, form: Mapping[str, str], note: Note | None = None) -> Practised:
    who.visitor_token()
    unsaved = unsaved_page(shown.exercise, form)
    is_answered = any(view.reply and view.answers for view in unsaved.parts)
    if "csrf_token" not in form or not (is_answered or unsaved.pressed in ("hint", "solution")):
        return Practised(unsaved)
    store = who.store()
    responses = responses_in(form, store.now(), len(unsaved.parts))
    try:
        validate_csrf(form["csrf_token"])
        submitted = practice.answer(store, who.saver(), shown, responses, who.visitor_bytes(), note)
    except ValidationError:
        problem = (
            "This page was out of date, or cookies are off. Check your answer again to save it."
        )
    except InputError as error:
        problem = str(error)
    except UNAVAILABLE:
        problem = "The server could not store it. Check your answer again in a moment."
    else:
        course.meet_newcomer()
        page = page_of(submitted, PRACTICE, shown.exercise, typed_parts(form), unsaved.pressed)
        return Practised(page, is_saved=is_answered)
    return Practised(unsaved, problem=problem if is_answered else "")
