"""What it takes to start a supervised test: its access code, and an address in its room."""

import hmac
import unicodedata
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection

from prunecv.classroom.student_assignments import StudentAssignment
from prunecv.store.database import Record, find, put
from prunecv.store.term_tables import code_tries
from prunecv.work import papers

MOST_TRIES = 10
TRIES_WINDOW = timedelta(minutes=5)


@dataclass(frozen=True)
class Arrival:
    """The access code that a student has typed, and the address that they come from."""

    code: str = ""
    address: str | None = None


def _plain(code: str) -> bytes:
    """A code is copied from a board, so neither its case nor its spaces count."""
    return "".join(unicodedata.normalize("NFKC", code).casefold().split()).encode(errors="replace")


def is_locked_out(tried: Record, now: datetime) -> bool:
    return bool(tried.tries and tried.tries >= MOST_TRIES and now < tried.since + TRIES_WINDOW)


def refusal(connection: Connection, assigned: StudentAssignment, arrival: Arrival) -> str:
    """Why this student may not start, if they lack the code. One who is elsewhere is refused too.

    A wrong code is counted, so the caller holds the person's lock, and commits.
    """
    if assigned.state == "working":
        return ""
    papers.check_place(assigned.window.room, arrival.address)
    if not assigned.needs_code:
        return ""
    if not arrival.code.strip():
        return "Type the access code. Whoever supervises the test gives it out."
    key = {"assignment_id": assigned.row.id, "student_id": assigned.row.student_id}
    tried, now = find(connection, code_tries, **key), assigned.now
    if tried and is_locked_out(tried, now):
        minutes = -((now - tried.since - TRIES_WINDOW) // timedelta(minutes=1))
        return f"There have been too many wrong codes. Wait {minutes} min."
    if hmac.compare_digest(_plain(arrival.code), _plain(assigned.row.access_code)):
        return ""
    if tried and tried.since > now - TRIES_WINDOW:
        put(connection, code_tries, **key, tries=tried.tries + 1, since=tried.since)
    else:
        put(connection, code_tries, **key, tries=1, since=now)
    return "That is not the access code. Your clock has not started."
