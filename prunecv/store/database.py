"""Connections to SQLite or PostgreSQL, for reading and for writing."""

import os
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Executable,
    Row,
    Table,
    bindparam,
    create_engine,
    event,
    exc,
    make_url,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite

from prunecv.parsing.errors import InputError
from prunecv.store import tables

FILE_NAME = "prunecv.sqlite3"
WAIT_SECONDS = 15
_TRUSTED_SECONDS = 0.2
# SQLite cannot wait for the lock when a transaction that has read starts to write.
_BEGIN_SQLITE = "BEGIN IMMEDIATE"
# Without a limit, one stuck transaction would hold every thread that needs its row. It is set for
# each transaction, because a pooler such as PgBouncer may give the next one another session.
_BEGIN_POSTGRESQL = "BEGIN; SET LOCAL lock_timeout = '{seconds}s'"

Record = Row[*tuple[Any, ...]]
# A full disk, a lost connection or a wait that ran out: nothing was saved, and a retry may work.
UNAVAILABLE = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)


class Store:
    """`now` is the clock of everything that is stored. Tests replace it."""

    def __init__(self, data_dir: Path, database_url: str | None = None) -> None:
        url = _url(data_dir, database_url)
        self.file = sqlite_file(data_dir, database_url)
        self.engine = _sqlite(url, self.file) if self.file else _postgresql(url)
        self.now: Callable[[], datetime] = lambda: datetime.now(UTC)
        # SQLite has one writer. Threads that queue here need not sleep and poll for its lock.
        self._writer = threading.Lock()
        self.closed = threading.Event()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """On SQLite, none of this process's other threads writes meanwhile."""
        if self.file and not self._writer.acquire(timeout=WAIT_SECONDS):
            raise exc.TimeoutError("another write is taking too long")
        try:
            yield
        finally:
            if self.file:
                self._writer.release()

    def read(self) -> Connection:
        """Each statement sees what has been committed, and waits for no writer."""
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, which is on disk when the block ends.

        PostgreSQL runs writers side by side, so each locks the row that its decision rests on.
        """
        with self.turn(), self.engine.begin() as connection:
            begin = _BEGIN_SQLITE if self.file else _BEGIN_POSTGRESQL.format(seconds=WAIT_SECONDS)
            connection.exec_driver_sql(begin)
            yield connection

    def secret_key(self) -> str:
        """The key that signs cookies. It is in the database so that every server has the same."""
        query = select(tables.secrets.c.value).filter_by(name="cookies")
        with self.read() as connection:
            if key := connection.scalar(query):
                return str(key)
        with self.write() as connection:
            insert = upsert(connection, tables.secrets).on_conflict_do_nothing()
            connection.execute(insert, {"name": "cookies", "value": secrets.token_hex(32)})
            return str(connection.scalar(query))

    def close(self) -> None:
        self.closed.set()
        self.engine.dispose()


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that can be told what to do on a conflict."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def put(connection: Connection, table: Table, **values: object) -> None:
    """Inserts the row, or replaces the values of the one with its primary key."""
    keys = list(table.primary_key)
    connection.execute(
        upsert(connection, table)
        .values(values)
        .on_conflict_do_update(index_elements=keys, set_=values)
    )


def add(connection: Connection, table: Table, **values: object) -> int:
    """Inserts the row, and gives its id."""
    key = connection.execute(_insert(table), values).inserted_primary_key
    assert key is not None
    return int(key[0])


def change(connection: Connection, table: Table, row_id: int, **values: object) -> None:
    connection.execute(_update(table), {"row_id": row_id, **values})


def find(connection: Connection, table: Table, **values: object) -> Record | None:
    query = _select(table, tuple((name, value is None) for name, value in values.items()))
    return connection.execute(query, values).first()


def lock(connection: Connection, table: Table, row_id: int) -> Record:
    """The row as it is now. Other writers that lock it wait until this transaction ends."""
    row = connection.execute(_select_locking(table), {"id": row_id}).first()
    if row is None:
        raise InputError("That has just been deleted.")
    return row


def hold(connection: Connection, locking: Executable, **values: int) -> None:
    """Runs a query that is wanted for its lock alone. SQLite's one writer needs none."""
    if connection.dialect.name != "sqlite":
        connection.execute(locking, values)


# Building a statement costs more than running it, so each of these is built once.


@cache
def _insert(table: Table) -> Executable:
    return table.insert()


@cache
def _update(table: Table) -> Executable:
    return table.update().filter_by(id=bindparam("row_id"))


@cache
def _select(table: Table, is_null: tuple[tuple[str, bool], ...]) -> Executable:
    return select(table).filter_by(**{it: None if null else bindparam(it) for it, null in is_null})


@cache
def _select_locking(table: Table) -> Executable:
    return select(table).filter_by(id=bindparam("id")).with_for_update(key_share=True)


def sqlite_file(data_dir: Path, database_url: str | None) -> Path | None:
    """None for PostgreSQL."""
    url = _url(data_dir, database_url)
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def _url(data_dir: Path, database_url: str | None) -> URL:
    if database_url is None:
        return URL.create("sqlite", database=str(data_dir.resolve() / FILE_NAME))
    advice = "the database URL must be postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE"
    try:
        url = make_url(database_url)
    except (exc.ArgumentError, ValueError):
        raise InputError(advice) from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise InputError(advice)
    return url


def _sqlite(url: URL, file: Path) -> Engine:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not file.exists():
        # SQLite gives its journal the same permissions. Closing a file drops the whole process's
        # locks on it, so one that exists is left alone.
        os.close(os.open(file, os.O_CREAT | os.O_WRONLY, 0o600))
    arguments = {"isolation_level": None, "timeout": WAIT_SECONDS}
    engine = create_engine(url, connect_args=arguments, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def set_pragmas(connection: Any, _: object) -> None:
        for pragma in (
            "journal_mode=WAL",
            "synchronous=FULL",
            "foreign_keys=ON",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(url: URL) -> Engine:
    arguments = {
        "autocommit": True,
        "connect_timeout": 5,
        "tcp_user_timeout": WAIT_SECONDS * 1000,
        # A prepared statement belongs to one session, which a pooler does not keep for us.
        "prepare_threshold": None,
    }
    try:
        # Each costs the database memory. Any beyond the pool is closed after each use.
        pool = {"pool_size": 4, "max_overflow": 11, "pool_use_lifo": True}
        engine = create_engine(url, connect_args=arguments, hide_parameters=True, **pool)
    except ImportError:
        raise InputError('PostgreSQL needs its driver: pip install "psycopg[binary]"') from None

    @event.listens_for(engine, "checkout")
    def replace_if_dead(connection: Any, record: Any, _: object) -> None:
        """`pool_pre_ping`, except that a busy server does not pay a round trip every time."""
        now = time.monotonic()
        last, record.info["used"] = record.info.get("used", now), now
        if now - last > _TRUSTED_SECONDS:
            try:
                connection.execute("")
            except engine.dialect.loaded_dbapi.Error as error:
                raise exc.DisconnectionError from error

    return engine
