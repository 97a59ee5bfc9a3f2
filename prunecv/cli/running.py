"""The commands of whoever runs a server: serving, the demo, backups and accounts.

Each imports what it needs, so that the other commands need not wait for Flask or SQLAlchemy.
"""

import argparse
import json
import shlex
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError

from prunecv.blocks.notation import counted
from prunecv.parsing.errors import InputError
from prunecv.settings import Settings

if TYPE_CHECKING:
    from prunecv.store.database import Store


def add_commands(command: Callable[..., argparse.ArgumentParser]) -> None:
    serve = command("serve", help="start the web app")
    serve.add_argument("--host", help="address to listen on (default: 127.0.0.1)")
    serve.add_argument("--port", help="port to listen on; 0 takes a free one (default: 8000)")
    add_storage(serve)
    serve.add_argument(
        "--visitor-megabytes",
        metavar="N",
        help="room for everyone's private progress (default: 1000)",
    )
    serve.add_argument(
        "--no-sign-up",
        dest="sign_up",
        action="store_false",
        default=None,
        help="let people make accounts only by joining a class",
    )
    serve.add_argument(
        "--sign-up-limit", metavar="N", help="sign-ups from one address in 10 min (default: 100)"
    )
    serve.add_argument("--public-url", metavar="URL", help="its address behind a proxy")
    serve.add_argument("--trusted-proxy", metavar="IP", help="whose X-Forwarded-* headers count")
    serve.add_argument("--open", action="store_true", default=None, help="open it in a browser")
    serve.set_defaults(run=_serve)

    demo = command("demo", help="fill an empty data folder with a simulated class")
    demo.add_argument(
        "--data-dir", metavar="DIR", type=Path, required=True, help="a new or empty folder"
    )
    demo.add_argument(
        "--students", metavar="N", type=int, default=30, help="how many, up to 1000 (default: 30)"
    )
    demo.add_argument("--json", action="store_true", help="write the passwords as JSON")
    demo.set_defaults(run=_demo)

    backup = command("backup", help="copy the database to a file, even while serving")
    backup.set_defaults(run=_backup)
    restore = command("restore", help="load a backup into SQLite or PostgreSQL")
    restore.add_argument("--replace", action="store_true", help="overwrite the data that is there")
    restore.set_defaults(run=_restore)
    for each in (backup, restore):
        each.add_argument("file", metavar="FILE", type=Path, help="the backup, a zip file")

    invite = command("invite", help="print a one-time link that creates an instructor")
    invite.set_defaults(run=_link, username=None)
    reset = command("reset-password", help="print a one-time link to choose a new password")
    reset.set_defaults(run=_link)
    delete = command("delete-account", help="delete an account, with its work and grades")
    delete.set_defaults(run=_delete_account)
    for each in (reset, delete):
        each.add_argument("username", metavar="USERNAME")
    for each in (invite, reset):
        each.add_argument("--public-url", metavar="URL", help="where the server is, for the link")
    for each in (backup, restore, invite, reset, delete):
        add_storage(each)


def add_storage(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--data-dir", metavar="DIR", help="where its files are (default: your data folder)"
    )
    command.add_argument(
        "--database-url", metavar="URL", help="postgresql://... (default: SQLite, in DIR)"
    )


def settings_of(arguments: argparse.Namespace) -> Settings:
    flags = {name: getattr(arguments, name, None) for name in Settings.model_fields}
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{fault['loc'][0]} {fault['input']!r}: {fault['msg']}") from None


def _serve(arguments: argparse.Namespace) -> None:
    from prunecv.web.server import serve

    serve(settings_of(arguments))


def _backup(arguments: argparse.Namespace) -> None:
    from prunecv.store.backup import back_up

    manifest = back_up(settings_of(arguments), arguments.file)
    print(f"Backed up {counted(manifest.rows, 'row')} to {arguments.file}")


def _restore(arguments: argparse.Namespace) -> None:
    from prunecv.store.backup import restore

    manifest = restore(settings_of(arguments), arguments.file, arguments.replace)
    print(
        f"Restored {counted(manifest.rows, 'row')}, as of {manifest.made_at:%Y-%m-%d %H:%M %Z}. "
        "Restart any server that is using this database."
    )


def _demo(arguments: argparse.Namespace) -> None:
    from prunecv.classroom import demo

    made = demo.make(arguments.data_dir, arguments.students)
    if arguments.json:
        print(json.dumps(made, indent=2))
        return
    print("A simulated class is ready. Its passwords are shown only this once.\n")
    for login in (*made["students"], made["assistant"], made["instructor"]):
        print(f"  {login['username']:12} {login['password']}")
    folder = shlex.quote(str(arguments.data_dir))
    print(f"\nStart prunecv with --data-dir {folder}, and sign in as instructor.")


@contextmanager
def existing_store(arguments: argparse.Namespace) -> Iterator["Store"]:
    from prunecv.store.database import UNAVAILABLE
    from prunecv.store.upgrade import check_exists, open_store

    check_exists(settings := settings_of(arguments))
    try:
        with closing(open_store(settings)) as store:
            yield store
    except UNAVAILABLE as error:
        raise InputError(f"nothing was changed: {getattr(error, 'orig', error)}") from None


def _link(arguments: argparse.Namespace) -> None:
    from prunecv.classroom.accounts import operator_link

    with existing_store(arguments) as store:
        path, settings = operator_link(store, arguments.username), settings_of(arguments)
    print((settings.public_url or settings.local_url()) + path)


def _delete_account(arguments: argparse.Namespace) -> None:
    from prunecv.classroom import accounts

    with existing_store(arguments) as store:
        with store.read() as connection:
            account = accounts.named(connection, arguments.username)
        accounts.delete(store, account.id, by_operator=True)
    print(f"Deleted {account.username}, with their work and their lines on every roster.")
