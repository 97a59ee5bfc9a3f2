"""The daily review, and drills on one mistake. Both lead to ordinary practice pages."""

import secrets

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from prunecv.catalogue.families import families, mistake_labels
from prunecv.questions.family import Family
from prunecv.study import progress
from prunecv.study.plan import drawing, outlook, today
from prunecv.web import who
from prunecv.web.access import allow, anyone

blueprint = Blueprint("review", __name__, url_prefix="/review")


def todays_list() -> today.Today | None:
    """That of whoever is asking, if anything is stored about them."""
    person = who.person()
    return today.of(who.store(), person, who.visitor_bytes()) if person else None


def to_drill(family: Family, mistake: str | None, onward: str) -> ResponseReturnValue:
    """Fresh numbers that invite this mistake or, with none, the learner's own."""
    start = secrets.randbelow(1_000_000_000)
    seed = drawing.seed_for(who.store(), who.person(), family, mistake, start)
    return redirect(url_for("practice.exercise", slug=family.slug, seed=seed, next=onward))


def to_task(family: Family, listed: today.Today | None, onward: str) -> ResponseReturnValue:
    """The exercise of this family that was left half done today, or else a fresh one."""
    seed = listed.records.half_done.get(family.slug) if listed else None
    if seed is None:
        return to_drill(family, None, onward)
    flash("This exercise has a part left. To finish it, answer that or show the solution.")
    return redirect(url_for("practice.exercise", slug=family.slug, seed=seed, next=onward))


@blueprint.get("")
@allow(anyone)
def index() -> str:
    listed = todays_list()
    return render_template(
        "review/index.html",
        today=listed,
        coming=outlook.coming_reviews(who.store(), listed) if listed else [],
        mistakes=progress.mistakes_by_family(who.store(), listed.records.person) if listed else {},
        families=families(),
    )


@blueprint.get("/next")
@allow(anyone)
def next_due() -> ResponseReturnValue:
    if (listed := todays_list()) and listed.reviews:
        return to_task(families()[listed.reviews[0].slug], listed, "/review/next")
    return redirect(url_for(".index"))


@blueprint.get("/drill/<slug>/<mistake>")
@allow(anyone)
def drill_on(slug: str, mistake: str) -> ResponseReturnValue:
    if slug not in families() or mistake not in mistake_labels():
        abort(404)
    return to_drill(families()[slug], mistake, request.path)
