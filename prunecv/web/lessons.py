"""The lessons' pages. Nothing is stored: an explorer or a check sends its whole state each time."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass

from flask import Blueprint, abort, render_template, request

from prunecv.calculators.catalogue import CALCULATORS
from prunecv.exercises.catalogue import families
from prunecv.exercises.exam import as_exam
from prunecv.exercises.family import Variant
from prunecv.exercises.model import CalculatorLink
from prunecv.exercises.sets import bundled_sets
from prunecv.lessons import Lesson, lessons, references
from prunecv.lessons.check import Check
from prunecv.lessons.lesson import Piece
from prunecv.lessons.pieces import Explorer
from prunecv.web.access import allow, anyone
from prunecv.web.attempt import Attempt, read_attempt
from prunecv.web.calculators import address

blueprint = Blueprint("lessons", __name__, url_prefix="/lessons")


@dataclass(frozen=True)
class Placed:
    """A piece on a page whose checks are drawn from `seed`, with the fields that it was sent."""

    lesson: Lesson
    number: int
    seed: int
    fields: Mapping[str, str]

    @property
    def piece(self) -> Piece:
        return self.lesson.pieces[self.number]

    @property
    def id(self) -> str:
        return f"{self.piece.kind}-{self.number}"

    @property
    def draw(self) -> int:
        return (_whole(self.fields.get("draw")) or 0) + (self.fields.get("act") == "new")

    def question(self, check: Check) -> tuple[Variant, Attempt]:
        variant = check.variant(self.seed, self.draw)
        answers = {} if self.fields.get("act") == "new" else self.fields
        return variant, read_attempt(as_exam(variant), answers)

    @staticmethod
    def calculator(link: CalculatorLink) -> str:
        return address(CALCULATORS[link.calculator], link.table, link.options)


def _whole(text: str | None) -> int | None:
    return int(text) if text and re.fullmatch(r"[0-9]{1,18}", text) else None


def _lesson(slug: str) -> Lesson:
    return lessons().get(slug) or references().get(slug) or abort(404)


def _seed() -> int:
    seed = _whole(request.args.get("seed"))
    return secrets.randbelow(1_000_000_000) if seed is None else seed


@blueprint.get("")
@allow(anyone)
def index() -> str:
    return render_template(
        "lessons/index.html", lessons=lessons().values(), references=references().values()
    )


@blueprint.get("/<slug>")
@allow(anyone)
def show(slug: str) -> str:
    """Without JavaScript, a form comes back here and names its `piece`."""
    lesson, seed, sender = _lesson(slug), _seed(), _whole(request.args.get("piece"))
    return render_template(
        "lessons/lesson.html",
        lesson=lesson,
        pieces=[
            Placed(lesson, number, seed, request.args if number == sender else {})
            for number in range(len(lesson.pieces))
        ],
        course={each.number: each for each in lessons().values()},
        families=[families()[name] for name in lesson.families],
        calculators=[CALCULATORS[name] for name in lesson.calculators],
        problem_set=bundled_sets().get(slug),
    )


@blueprint.get("/<slug>/<int(max=999):number>")
@allow(anyone)
def update(slug: str, number: int) -> str:
    """The part of an explorer or a check that changes."""
    lesson = _lesson(slug)
    if number >= len(lesson.pieces) or not isinstance(lesson.pieces[number], Explorer | Check):
        abort(404)
    placed = Placed(lesson, number, _seed(), request.args)
    return render_template("lessons/update.html", placed=placed)
