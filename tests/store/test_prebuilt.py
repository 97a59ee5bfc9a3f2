from contextlib import contextmanager
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import psycopg
import pytest
from sqlalchemy import bindparam, exc, select, text

from prunecv.store import tables
from prunecv.store.database import UNAVAILABLE, find
from prunecv.store.prebuilt import Prebuilt

classes = tables.classes
ADD = Prebuilt(classes.insert())
RENAME = Prebuilt(classes.update().where(classes.c.id == bindparam("its_id")), sets=["title"])
IN_UTC = Prebuilt(select(classes).where(classes.c.time_zone == "UTC").order_by(classes.c.id))
EVENING = datetime(2027, 3, 15, 23, 59, 1, 250, tzinfo=ZoneInfo("America/Chicago"))
IN_LONDON = datetime(2027, 3, 16, 4, 59, 1, 250, tzinfo=UTC)
on_postgresql = pytest.mark.parametrize("settings", ["postgresql"], indirect=True)


def add_class(store, number, title="A", **more):
    row = {"time_zone": "UTC", "join_code": None, "archived": True, "created_at": EVENING} | more
    with store.write() as connection:
        ADD.run(connection, id=number, title=title, **row)


def titles(store):
    with store.read() as connection:
        return [row.title for row in IN_UTC.run(connection)]


@contextmanager
def failing_write(store, error, match=None):
    """The write must raise, and leave nothing behind and a store that still works."""
    add_class(store, 1)
    with pytest.raises(error, match=match), store.write() as connection:
        yield connection
    add_class(store, 2, "D")
    assert titles(store) == ["A", "D"]


@pytest.mark.both_databases
@pytest.mark.parametrize(
    "title", ["", "NULL", "Zoë 数 🌳", "'); DROP TABLE classes; --", "$1 ? %s %(id)s :id \\x00\\\n"]
)
def test_what_is_written_is_read_back_by_either_route(store, title):
    add_class(store, 2**40, title)
    add_class(store, 2, time_zone="Asia/Tokyo")
    with store.read() as connection:
        (prebuilt,) = IN_UTC.run(connection)
        for row in (prebuilt, find(connection, classes, id=2**40)):
            assert row == (2**40, title, "UTC", None, True, IN_LONDON)
            assert row.archived is True


@pytest.mark.both_databases
def test_an_update_sets_only_its_columns_and_a_nul_is_replaced(store):
    add_class(store, 1)
    add_class(store, 2)
    with store.write() as connection:
        RENAME.run(connection, its_id=2, title="B\0", time_zone="Asia/Tokyo")
    assert titles(store) == ["A", "B\ufffd"]


@pytest.mark.both_databases
def test_a_refused_statement_raises_undoes_its_transaction_and_still_runs_afterwards(store):
    with failing_write(store, exc.IntegrityError) as connection:
        RENAME.run(connection, its_id=1, title="B")
        for _ in range(10):  # Often enough for psycopg to prepare it, if it were allowed to.
            find(connection, classes, id=1)
        RENAME.run(connection, its_id=1, title=None)


@on_postgresql
def test_a_connection_lost_between_statements_is_unavailable_and_then_replaced(store, settings):
    with failing_write(store, UNAVAILABLE) as connection:
        RENAME.run(connection, its_id=1, title="B")
        backend = connection.scalar(text("SELECT pg_backend_pid()"))
        with psycopg.connect(settings.database_url) as other:
            other.execute("SELECT pg_terminate_backend(%s, 10000)", [backend])
        RENAME.run(connection, its_id=1, title="C")


@on_postgresql
def test_a_wait_that_runs_out_is_unavailable(store, settings):
    with (
        failing_write(store, UNAVAILABLE, match="lock timeout") as connection,
        psycopg.connect(settings.database_url) as other,
    ):
        other.execute("LOCK TABLE classes")
        connection.execute(text("SET LOCAL lock_timeout = '10ms'"))
        RENAME.run(connection, its_id=1, title="B")
