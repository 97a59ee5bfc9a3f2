"""A learner's past attempts and mock exams, a page at a time."""

import json
from dataclasses import dataclass

from sqlalchemy import Connection, func, select, tuple_

from prunecv.store.database import Record, Store
from prunecv.store.tables import attempts, exercises, papers
from prunecv.work.attempts import ANSWERS, Answer

PAGE = 15


@dataclass(frozen=True)
class Line:
    row: Record
    answers: list[Answer]

    @property
    def mistakes(self) -> list[str]:
        return list(dict.fromkeys(each.mistake for each in self.answers if each.mistake))

    @property
    def summary(self) -> str:
        latest = {each.part: each.credit for each in self.answers if not each.after_solution}
        if not any(each.typed for each in self.answers) and self.row.paper_id:
            return "Left blank"
        if not latest:
            if self.row.solution_seen:
                return "Solution seen first"
            return "Numbers seen before" if self.answers else "No answer yet"
        if self.row.mastery == 1:
            return "Right first time"
        if all(latest.values()) and len(latest) == len(json.loads(self.row.parts)):
            return "Right after a hint" if self.row.hints else "Right in the end"
        return "Partly right" if any(latest.values()) else "Not right"


def page(connection: Connection, person_id: int, before: int | None) -> tuple[list[Line], bool]:
    """The attempts before the one with this id, the latest first; and whether more follow."""
    order = attempts.c["listed_at", "id"]
    own = (
        select(attempts, exercises.c.parts, papers.c.title.label("paper_title"))
        .join(exercises)
        .outerjoin(papers, papers.c.id == attempts.c.paper_id)
        .where(attempts.c.person_id == person_id, attempts.c.listed_at.is_not(None))
    )
    if last := before and connection.execute(own.where(attempts.c.id == before)).first():
        own = own.where(tuple_(*order) < (last.listed_at, last.id))
    rows = connection.execute(own.order_by(*(each.desc() for each in order)).limit(PAGE + 1)).all()
    lines = {row.id: Line(row, []) for row in rows[:PAGE]}
    for answer in connection.execute(ANSWERS.where(ANSWERS.selected_columns.attempt_id.in_(lines))):
        lines[answer.attempt_id].answers.append(Answer(*answer))
    return list(lines.values()), len(rows) > PAGE


def mock_exams(store: Store, person_id: int, most: int = 20) -> list[Record]:
    """Finished mock exams, the latest first, each with its counts of `questions` and `right`."""
    of_paper = attempts.c.paper_id == papers.c.id
    counts = (
        select(func.count()).where(of_paper).label("questions"),
        select(func.count()).where(of_paper, attempts.c.score == 1).label("right"),
    )
    query = select(papers, *counts).filter_by(person_id=person_id, kind="mock")
    finished = query.where(papers.c.finished_at.is_not(None)).order_by(papers.c.id.desc())
    with store.read() as connection:
        return list(connection.execute(finished.limit(most)))
