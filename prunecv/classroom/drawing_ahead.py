"""Questions that are drawn and typeset before a test starts, so that a class can open it at once.

They are kept in this process's memory and belong to nobody until one is taken. Each is filed under
everything that it was drawn from, so an edit or a restore cannot make a wrong one be taken. When
there is none, as after a restart, it is drawn on the spot.
"""

import logging
import math
import secrets
import sys
import time
import zlib
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, and_, func, select

from prunecv.classroom import pools, problems
from prunecv.store import tables
from prunecv.store.database import Record, Store
from prunecv.store.tables import assignments, audiences, classes, students
from prunecv.store.term_tables import section_times
from prunecv.work import papers
from prunecv.work.freezing import Frozen

LEAD = timedelta(hours=1)
MOST_BYTES = 25 * 10**6

_MOST_FAILURES = 3
# What is needed changes, so it is looked up again after this long.
_ROUND_SECONDS = 1
# The page that shows a question is asked for just after it is taken, unless of another server.
_TAKEN_SECONDS = 60


class Typeset(NamedTuple):
    """A question's prompt and fields in HTML. `letters` counts the choices that keys can pick."""

    body: str
    letters: int


# It takes a question, and the seed that shuffles its choices, if they are shuffled.
Typesetter = Callable[[Frozen, int | None], Typeset]


class Source(NamedTuple):
    """All that a question is drawn from, but for its seed."""

    entry: str
    provokes: str | None
    five_choices: bool
    shuffle_choices: bool


class _Packed(NamedTuple):
    """A question and its blank form, in a quarter of the memory.

    The question's parts and the form's body are taken out, and compressed together in `texts`.
    """

    question: papers.Question
    texts: bytes
    letters: int


def _with_parts(question: papers.Question, parts: str) -> papers.Question:
    return replace(question, frozen=replace(question.frozen, parts=parts))


def _pack(question: papers.Question, page: Typeset) -> _Packed:
    texts = "\n".join((question.frozen.parts, page.body))  # The parts are one line of JSON.
    return _Packed(_with_parts(question, ""), zlib.compress(texts.encode()), page.letters)


def _unpack(packed: _Packed) -> tuple[papers.Question, Typeset]:
    parts, _, body = zlib.decompress(packed.texts).decode().partition("\n")
    return _with_parts(packed.question, parts), Typeset(body, packed.letters)


@dataclass
class _Stock:
    """Unused questions from one source. `size` is the largest one's, in bytes."""

    problem: Record
    questions: deque[_Packed] = field(default_factory=deque)
    size: int = 0
    failures: int = 0


_STOCKS: WeakKeyDictionary[Store, dict[Source, _Stock]] = WeakKeyDictionary()
# By the question's `shown` and its choice seed, with the time when it was taken.
_Taken = dict[tuple[bytes, int | None], tuple[_Packed, float]]
_TAKEN: WeakKeyDictionary[Store, _Taken] = WeakKeyDictionary()


def source_of(problem: Record, assignment: Record) -> Source:
    is_shuffled = assignment.kind == "test" and assignment.shuffle_choices
    return Source(problem.entry, problem.provokes, assignment.five_choices, is_shuffled)


def take(store: Store, source: Source) -> papers.Question | None:
    """A question that was drawn ahead, if one is left. Nobody else is given it."""
    with suppress(KeyError, IndexError):
        packed = _STOCKS[store][source].questions.popleft()
        question, _ = _unpack(packed)
        _TAKEN[store][question.frozen.shown, question.choice_seed] = packed, time.monotonic()
        return question
    return None


def typeset_ahead(store: Store, frozen: Frozen, choice_seed: int | None) -> Typeset | None:
    """The blank form of a question that has just been taken. It is given out once."""
    with suppress(KeyError):
        question, page = _unpack(_TAKEN[store].pop((frozen.shown, choice_seed))[0])
        if question.frozen == frozen:
            return page
    return None


def draw(problem: Record, source: Source) -> papers.Question:
    variant = problems.variant(problem, secrets.randbelow(10**15))
    question = papers.question(variant, source.five_choices and not variant.family.is_literal)
    choice_seed = secrets.randbelow(10**9) if source.shuffle_choices else None
    return replace(question, choice_seed=choice_seed)


def replenish(
    store: Store, typeset: Typesetter, rest: Callable[[float], None] = lambda seconds: None
) -> bool:
    """Drops what is no longer needed, draws for a moment, and says whether it drew anything.

    After each question, `rest` is told how long it took.
    """
    taken = _TAKEN.setdefault(store, {})
    for key, (_, at) in taken.copy().items():
        if time.monotonic() > at + _TAKEN_SECONDS:
            taken.pop(key, None)
    stocks, needed = _plan(store)
    _STOCKS[store] = stocks
    for source, stock in stocks.items():
        with suppress(IndexError):  # Students take them meanwhile.
            while len(stock.questions) > needed[source]:
                stock.questions.pop()
    deadline, has_drawn = time.monotonic() + _ROUND_SECONDS, False
    while short := [
        source
        for source, stock in stocks.items()
        if len(stock.questions) < needed[source] and stock.failures < _MOST_FAILURES
    ]:
        source, start = min(short, key=lambda it: len(stocks[it].questions)), time.monotonic()
        _add_one(stocks[source], source, typeset)
        has_drawn = True
        rest(time.monotonic() - start)
        if time.monotonic() > deadline:
            break
    return has_drawn


def _add_one(stock: _Stock, source: Source, typeset: Typesetter) -> None:
    try:
        drawn = draw(stock.problem, source)
        page = typeset(drawn.frozen, drawn.choice_seed)
    except Exception as error:  # One problem's fault must not stop the drawing of the others.
        stock.failures += 1
        logging.getLogger("prunecv").warning("A question was not drawn ahead: %r", error)
    else:
        packed = _pack(drawn, page)
        size = sum(map(sys.getsizeof, (drawn.frozen.given, drawn.frozen.shown, packed.texts)))
        stock.size = max(stock.size, size)
        stock.questions.append(packed)


def _plan(store: Store) -> tuple[dict[Source, _Stock], Counter[Source]]:
    """The stocks to keep, and how many questions each should have.

    The tests that are nearest to their start have the first claim on memory.
    """
    stocks: dict[Source, _Stock] = {}
    before, needed = _STOCKS.get(store, {}), Counter[Source]()
    now, room = store.now(), MOST_BYTES
    with store.read() as connection:
        tests = _tests_to_come(connection, now)
        for test in sorted(tests, key=lambda it: abs(it.opens_at - now) if it.opens_at else LEAD):
            rows = problems.of(connection, test.id)
            sources = [source_of(row, test) for row in rows]
            for row, source in zip(rows, sources, strict=True):
                stocks.setdefault(source, before.get(source) or _Stock(row))
            # The first paper shows how large the others will be.
            chances = {
                it.id: pool.draws / len(pool.rows) for pool in pools.among(rows) for it in pool.rows
            }
            asked = [(it, chances.get(row.id, 1)) for row, it in zip(rows, sources, strict=True)]
            size = sum(stocks[it].size * _enough(test.waiting, chance) for it, chance in asked)
            count = min(test.waiting, max(0, room) * test.waiting // size) if size else 1
            for source, chance in asked:
                needed[source] += (enough := _enough(count, chance))
                room -= enough * stocks[source].size
    return stocks, needed


def _enough(papers_to_draw: int, chance: float) -> int:
    """How many will be asked a problem, with three standard deviations to spare."""
    mean = papers_to_draw * chance
    return min(papers_to_draw, math.ceil(mean + 3 * math.sqrt(mean * (1 - chance))))


def _tests_to_come(connection: Connection, now: datetime) -> list[Record]:
    """Those that are open or soon will be, each with the number who are `waiting` to start."""
    test = assignments.c
    has_paper = select(tables.papers).where(
        tables.papers.c.assignment_id == test.id, tables.papers.c.person_id == students.c.person_id
    )
    is_chosen = select(audiences).where(
        audiences.c.assignment_id == test.id, audiences.c.student_id == students.c.id
    )
    timed = section_times.c
    theirs = and_(timed.assignment_id == test.id, timed.section == students.c.section)
    opens = func.coalesce(timed.opens_at, test.opens_at)
    closes = func.coalesce(
        test.closed_at, timed.due_at, test.late_until, test.due_at, test.release_at
    )
    query = (
        select(
            *test["id", "kind", "five_choices", "shuffle_choices"],
            func.min(opens).label("opens_at"),
            func.count(students.c.id).label("waiting"),
        )
        .join_from(assignments, classes)
        .join(students)
        .outerjoin(section_times, theirs)
        .where(test.kind == "test", test.published, ~classes.c.archived, ~students.c.removed)
        .where(opens.is_(None) | (opens <= now + LEAD), closes.is_(None) | (closes > now))
        .where(~has_paper.correlate(assignments, students).exists())
        .where(~test.for_some | is_chosen.correlate(assignments, students).exists())
        .group_by(test.id)
        .order_by(test.id.desc())
    )
    return list(connection.execute(query))
