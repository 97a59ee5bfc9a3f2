"""A prepared statement on PostgreSQL, run by one call to libpq that waits for its reply."""

from collections.abc import Sequence
from typing import Any

from psycopg import Connection, OperationalError, errors
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq import ExecStatus
from psycopg.pq.abc import PGresult

_SUCCESS = (ExecStatus.COMMAND_OK, ExecStatus.TUPLES_OK)


class Prepared:
    def __init__(self, driver: Connection, name: str, sql: str) -> None:
        self._driver, self._name, self._adapter = driver, name.encode(), Transformer(driver)
        self._check(driver.pgconn.prepare(self._name, sql.encode()))

    def run(self, arguments: Sequence[object]) -> list[tuple[object, ...]]:
        # None is NULL, which the signature of `exec_prepared` leaves out.
        texts: Any = self._adapter.dump_sequence(arguments, [PyFormat.TEXT] * len(arguments))
        result = self._driver.pgconn.exec_prepared(self._name, texts)
        self._check(result)
        if not result.ntuples:
            return []
        self._adapter.set_pgresult(result)
        return self._adapter.load_rows(0, result.ntuples, tuple)

    def _check(self, result: PGresult) -> None:
        """libpq raises nothing. When the connection is lost, its result has no error code."""
        if result.status in _SUCCESS:
            return
        if self._driver.closed:
            raise OperationalError(result.get_error_message())
        raise errors.error_from_result(result, self._driver.info.encoding)
