"""Opening the database, and bringing its schema up to date.

Alembic takes 14 MB, so it is loaded only when there is something to migrate.
"""

import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

from sqlalchemy import Connection, column, exc, func, inspect, select, table

from prunecv.parsing.errors import InputError
from prunecv.settings import Settings
from prunecv.store.database import Store, sqlite_file

_LOCK = 0x7072756E65  # Any number that other programs in the database are unlikely to lock.
_MIGRATIONS = Path(__file__).with_name("migrations")
_VERSION = table("alembic_version", column("version_num"))


@cache
def revisions() -> list[str]:
    """The oldest first. A migration's file is named after its revision."""
    return sorted(each.name[:4] for each in _MIGRATIONS.glob("versions/[0-9]*.py"))


def known_revision(connection: Connection) -> str | None:
    """None for a new database."""
    is_new = not inspect(connection).has_table(_VERSION.name)
    found: str | None = None if is_new else connection.scalar(select(_VERSION))
    if found is not None and found not in revisions():
        raise InputError(
            f"the database was written by a newer prunecv (schema {found}; this one knows up "
            f"to {revisions()[-1]}), so upgrade this one first"
        )
    return found


def take_turn(connection: Connection) -> None:
    """Whoever else would change the schema waits until this write has ended."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")  # A migration may take minutes.
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))


def migrate(connection: Connection, revision: str = "head") -> None:
    """Within the caller's transaction, so that a failure leaves the schema as it was."""
    from alembic import command, config

    setup = config.Config(attributes={"connection": connection})
    setup.set_main_option("script_location", "prunecv.store:migrations")
    command.upgrade(setup, revision)


def open_store(settings: Settings) -> Store:
    store = Store(settings.data_dir, settings.database_url)
    try:
        _upgrade(store)
    except exc.DBAPIError as error:
        raise InputError(f"cannot open the database: {error.orig}") from None
    return store


def check_exists(settings: Settings) -> None:
    """For commands that would otherwise make an empty database in a mistyped folder."""
    file = sqlite_file(settings.data_dir, settings.database_url)
    if file and not file.is_file():
        raise InputError(f"there is no database at {file}")


def _upgrade(store: Store) -> None:
    with store.write() as connection:
        take_turn(connection)
        found = known_revision(connection)
        if found == revisions()[-1]:
            return
        if found is not None and store.file is not None:
            _keep_copy(store.file, store.file.with_name(f"{store.file.name}.schema-{found}"))
        migrate(connection)


def _keep_copy(file: Path, copy: Path) -> None:
    copy.unlink(missing_ok=True)
    copy.touch(mode=0o600)
    with closing(sqlite3.connect(file)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
