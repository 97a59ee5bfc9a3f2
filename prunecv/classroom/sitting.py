"""A test or a mock exam as its sitter has it: finding it, its questions, and handing it in."""

from datetime import timedelta

from sqlalchemy import select

from prunecv.classroom import rooms
from prunecv.store import tables
from prunecv.store.database import Record, Store, change
from prunecv.study import mock
from prunecv.work import attempts, papers
from prunecv.work.attempts import Stored

_RECENT = timedelta(seconds=45)
_TIMED_PAPER = select(tables.papers).where(*papers.TIMED_FOR_TOKEN)
_OF_ATTEMPTS, _OF_ANSWERS = papers.IN_PAPER
_QUESTIONS = (
    _OF_ATTEMPTS.add_columns(tables.problems.c.dropped).outerjoin(
        tables.problems, tables.problems.c.id == tables.attempts.c.problem_id
    ),
    _OF_ANSWERS,
)


def timed_paper(store: Store, paper_id: int, token: str) -> Record | None:
    """The paper, if it is not homework, and is of whoever is signed in with this digest."""
    with store.read() as connection:
        which = {"paper": paper_id, "token": token, "now": store.now()}
        return connection.execute(_TIMED_PAPER, which).first()


def questions(store: Store, paper_id: int) -> list[Stored]:
    """In order. Each one's row also says whether it is `dropped`, and so counts for nobody."""
    with store.read() as connection:
        return attempts.run(connection, _QUESTIONS, paper=paper_id)


def note_presence(store: Store, paper: Record) -> None:
    """Records that a test's page is still in touch, for the live page.

    Nothing is written so soon after another sign of life, such as opening the test.
    """
    now, last = store.now(), max(filter(None, (paper.started_at, paper.viewed_at, paper.heard_at)))
    if paper.kind == "test" and now - last > _RECENT and not papers.is_over(paper, now):
        with store.write() as connection:
            change(connection, tables.papers, paper.id, heard_at=now)


def question_at(store: Store, paper_id: int, position: int) -> Stored | None:
    columns = tables.attempts.c
    with store.read() as connection:
        found = attempts.load(
            connection, columns.paper_id == paper_id, columns.position == position
        )
    return found[0] if found else None


def hand_in(store: Store, paper: Record) -> None:
    """Ends the paper. A mock exam then counts towards its sitter's progress."""
    if paper.kind == "mock":
        mock.finish(store, paper)
    else:
        with store.write() as connection:
            papers.hand_in(connection, paper.id, store.now())
    if paper.room:
        rooms.forget(store)
