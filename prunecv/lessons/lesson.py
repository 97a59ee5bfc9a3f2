"""A lesson's file, into its front matter and the pieces of its body."""

import re
import tomllib
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

from markdown_it.token import Token
from pydantic import BaseModel, ConfigDict

from prunecv.catalogue.calculators import CALCULATORS
from prunecv.exhibits import Exhibit, Prose
from prunecv.exhibits.example import Calculation
from prunecv.lessons import prose
from prunecv.lessons.check import Check

Piece = Prose | Exhibit | Check

_DIRECTIVES = ("exhibit", "calculate", "check")
_ON_STATEMENTS = re.compile(r"^```check\n\S*statements (.+)$", re.MULTILINE)


class Lesson(BaseModel):
    """A page without a `number` stands outside the course, and so outside any plan.

    It is for reference or, if it has `goals`, a lesson beyond the exam.

    A formula sheet is named `<chapter>-formulas`, or lists the chapters that it is the `sheet_of`.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    slug: str
    body: str
    title: str
    summary: str
    chapter: str = ""
    number: int = 0
    reading: str = ""
    goals: tuple[str, ...] = ()
    families: tuple[str, ...] = ()
    calculators: tuple[str, ...] = ()
    sheet_of: tuple[str, ...] = ()

    @property
    def is_sheet(self) -> bool:
        return bool(self.sheet_of) or self.slug.endswith("-formulas")

    @cached_property
    def subjects(self) -> frozenset[str]:
        """Those of the statements that it asks about. No piece is built for this."""
        return frozenset(" ".join(_ON_STATEMENTS.findall(self.body)).split())

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        """Built on first use, because some figures grow many trees."""
        return tuple(_pieces(self.body))


def read_lesson(slug: str, text: str, chapter: str = "") -> Lesson:
    """The front matter is TOML, between two lines of `+++`."""
    _, front_matter, body = text.split("+++\n", 2)
    return Lesson(slug=slug, body=body, chapter=chapter, **tomllib.loads(front_matter))


def _pieces(body: str) -> Iterator[Piece]:
    for is_directive, tokens in groupby(prose.parse(body), _is_directive):
        if is_directive:
            yield from map(_directive, tokens)
        else:
            yield prose.render(list(tokens))


def _is_directive(token: Token) -> bool:
    return token.type == "fence" and token.info in _DIRECTIVES


def _directive(fence: Token) -> Piece:
    match fence.info:
        case "exhibit":
            from prunecv.catalogue.exhibits import EXHIBITS  # Not at start-up: it is every chapter.

            return EXHIBITS[fence.content.strip()]()
        case "calculate":
            example = Calculation(**tomllib.loads(fence.content))
            return example.worked(CALCULATORS[example.calculator])
        case _:
            return Check.of(*fence.content.split())
