"""Alembic's entry point. It runs on the connection that `store.upgrade` hands it."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
