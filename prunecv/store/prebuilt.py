"""Statements that are compiled once and handed straight to the driver.

Saving an answer takes several. Through SQLAlchemy and psycopg's cursor, they make a save on
PostgreSQL cost the server about half as much time again.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Dialect, Row, Select, TextClause, exc, result_tuple
from sqlalchemy.sql.dml import ValuesBase

if TYPE_CHECKING:
    from prunecv.store.libpq import Prepared

_Row = Row[*tuple[Any, ...]]
_Statement = Select[*tuple[Any, ...]] | ValuesBase | TextClause
_Convert = Callable[[Any], Any] | None


class Prebuilt:
    """`sets` names the columns that an update sets. An insert takes all of its table's.

    SQLAlchemy's column defaults and cursor events do not apply, and floats cannot be selected.
    """

    def __init__(self, statement: _Statement, sets: Sequence[str] | None = None) -> None:
        self._statement, self._sets = statement, sets
        self._compiled: dict[str, _Compiled] = {}

    def run(self, connection: Connection, **values: object) -> list[_Row]:
        """It gives the rows, and raises the errors, that `connection.execute` would."""
        dialect = connection.dialect
        compiled = self._compiled.get(dialect.name)
        if compiled is None:
            compiled = self._compiled[dialect.name] = _Compiled(
                self._statement, self._sets, dialect
            )
        arguments = compiled.arguments(values)
        driver: Any = connection.connection.dbapi_connection
        try:
            if dialect.name == "sqlite":
                rows = driver.execute(compiled.sql, arguments).fetchall()
            else:
                rows = _prepared(connection, compiled).run(arguments)
        except dialect.loaded_dbapi.Error as error:
            if dialect.is_disconnect(error, driver, None):
                connection.invalidate(error)
            kind = dialect.loaded_dbapi.Error
            raise exc.DBAPIError.instance(compiled.sql, None, error, kind) from error
        return [compiled.record(row) for row in rows]


class _Compiled:
    def __init__(self, statement: _Statement, sets: Sequence[str] | None, dialect: Dialect) -> None:
        style = "qmark" if dialect.name == "sqlite" else "numeric_dollar"
        kind: Any = type(dialect)
        made: Any = statement.compile(dialect=kind(paramstyle=style), column_keys=sets)
        self.sql: str = made.string
        self._constants = {name: it.value for name, it in made.binds.items() if not it.required}
        self._inputs: list[tuple[str, _Convert]] = [
            (name, made.binds[name].type.dialect_impl(dialect).bind_processor(dialect))
            for name in made.positiontup
        ]
        columns = list(statement.selected_columns) if isinstance(statement, Select) else []
        self._outputs: list[_Convert] = [
            each.type.dialect_impl(dialect).result_processor(dialect, None) for each in columns
        ]
        self._row = result_tuple([each.name for each in columns])

    def arguments(self, values: Mapping[str, object]) -> list[object]:
        known = {**values, **self._constants}
        return [to(known[name]) if to else known[name] for name, to in self._inputs]

    def record(self, row: Sequence[object]) -> _Row:
        pairs = zip(self._outputs, row, strict=True)
        return self._row([to(value) if to else value for to, value in pairs])


def _prepared(connection: Connection, compiled: _Compiled) -> "Prepared":
    """A connection's `info` is emptied when it reconnects, as its prepared statements are."""
    known: dict[_Compiled, Prepared] = connection.info.setdefault("prepared", {})
    if compiled not in known:
        from prunecv.store import libpq  # It needs psycopg, which SQLite's users may not have.

        driver: Any = connection.connection.dbapi_connection
        known[compiled] = libpq.Prepared(driver, f"prunecv_{len(known)}", compiled.sql)
    return known[compiled]
