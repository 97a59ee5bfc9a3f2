"""The counters from which numbered tables take their ids."""

from sqlalchemy import Connection, Table, func, select, text

_SQLITE = "SELECT seq FROM sqlite_sequence WHERE name = :table"
_SEQUENCE = "pg_get_serial_sequence(quote_ident(:table), :column)"


def last_id(connection: Connection, table: Table) -> int:
    """The highest id that the table has given out or holds; 0 if it numbers nothing."""
    column = table.autoincrement_column
    if column is None:
        return 0
    sqlite = connection.dialect.name == "sqlite"
    query = text(_SQLITE if sqlite else f"SELECT pg_sequence_last_value({_SEQUENCE}::regclass)")
    given = connection.scalar(query, {"table": table.name, "column": column.name})
    return max(given or 0, connection.scalar(select(func.max(column))) or 0)


def continue_after(connection: Connection, table: Table, last: int) -> None:
    """New rows get ids above `last`, and above those that the table holds."""
    column = table.autoincrement_column
    last = max(last, last_id(connection, table))
    if column is None or last == 0:
        return
    values = {"table": table.name, "column": column.name, "last": last}
    if connection.dialect.name == "sqlite":
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:table, :last)"), values)
    else:
        connection.execute(text(f"SELECT setval({_SEQUENCE}, :last)"), values)
