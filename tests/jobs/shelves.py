"""Looking into the jobs' tables, and filling their disk."""

from contextlib import contextmanager

from sqlalchemy import event


def stored(store):
    """The number of jobs, and the bytes in their pieces."""
    query = "SELECT (SELECT count(*) FROM jobs), coalesce(sum(length(content)), 0) FROM job_pieces"
    with store.read() as connection:
        return tuple(connection.exec_driver_sql(query).one())


@contextmanager
def full_disk(store):
    """SQLite gives its error for a full disk when the file would grow by more than a few pages."""
    with store.read() as connection:
        most = connection.exec_driver_sql("PRAGMA page_count").scalar() + 8

    def limit(connection, *_):
        connection.execute(f"PRAGMA max_page_count = {most}")

    event.listen(store.engine, "checkout", limit)
    try:
        yield
    finally:
        most = 2**30
