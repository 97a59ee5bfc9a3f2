"""A timed paper's questions as HTML. A blank one can be typeset before the test starts."""

from collections.abc import Mapping
from dataclasses import replace

from jinja2 import Environment
from markupsafe import Markup

from prunecv.classroom import drawing_ahead, shuffling
from prunecv.classroom.drawing_ahead import Typeset
from prunecv.store.database import Store
from prunecv.work.attempts import Attempt, Stored
from prunecv.work.freezing import Frozen, asks_for_a_file, thaw_parts
from prunecv.work.pages import page_of
from prunecv.work.submitting import Submitted
from prunecv.work.terms import Terms

_WITHOUT_FEEDBACK = Terms("last")


def blank(templates: Environment, frozen: Frozen, choice_seed: int | None) -> Typeset:
    return _typeset(templates, frozen, Attempt(thaw_parts(frozen.parts)), {}, choice_seed)


def as_it_stands(
    templates: Environment, store: Store, stored: Stored, unsaved: Mapping[int, str]
) -> Typeset:
    """With its saved answers, or else the `unsaved` ones that the sitter has brought back."""
    is_blank, choice_seed = not (stored.answers or unsaved), stored.row.choice_seed
    is_blank &= not asks_for_a_file(stored.frozen)  # Its link needs the attempt's id.
    if is_blank and (ready := drawing_ahead.typeset_ahead(store, stored.frozen, choice_seed)):
        return ready._replace(body=Markup(ready.body))
    return _typeset(templates, stored.frozen, stored.attempt, unsaved, choice_seed)


def _typeset(
    templates: Environment,
    frozen: Frozen,
    attempt: Attempt,
    unsaved: Mapping[int, str],
    choice_seed: int | None,
) -> Typeset:
    if choice_seed is not None:
        parts = (
            shuffling.shuffled(it, f"{choice_seed}/{at}") for at, it in enumerate(attempt.parts)
        )
        attempt = replace(attempt, parts=tuple(parts))
    first, *others = attempt.parts
    is_lettered = not (others or getattr(first, "several", False))
    letters = len(getattr(first, "options", ())) if is_lettered else 0
    page = page_of(Submitted(attempt), _WITHOUT_FEEDBACK, frozen.unsolved, unsaved)
    macros = vars(templates.get_template("papers/sheets.html").module)
    return Typeset(Markup(macros["body"](page, letters)), letters)
