"""The day's tally of mixed practice. Only a question's first answer counts."""

from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import Connection

from prunecv.store.course_tables import mixed_tallies
from prunecv.store.database import Record, Store, find, put
from prunecv.study import quota
from prunecv.study.people import Person
from prunecv.study.practice import Saved
from prunecv.study.practice_state import is_settled, practice_state


@dataclass(frozen=True)
class Tally:
    asked: int = 0
    correct: int = 0
    streak: int = 0


def _todays(row: Record | None, person: Person, now: datetime) -> Tally:
    if row and person.day_of(row.seen_at) == person.day_of(now):
        return Tally(row.asked, row.correct, row.streak)
    return Tally()


def tally_of(store: Store, person: Person) -> Tally:
    with store.read() as connection:
        return _todays(find(connection, mixed_tallies, person_id=person.id), person, store.now())


def note_answer(connection: Connection, saved: Saved) -> int:
    if is_settled(saved.before) or not is_settled(saved.after):
        return 0
    row = find(connection, mixed_tallies, person_id=saved.person.id)
    old, right = _todays(row, saved.person, saved.at), practice_state(saved.after) == "done"
    new = Tally(old.asked + 1, old.correct + right, old.streak + 1 if right else 0)
    put(connection, mixed_tallies, person_id=saved.person.id, **asdict(new), seen_at=saved.at)
    return 0 if row else quota.ROW_BYTES
