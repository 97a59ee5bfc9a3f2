"""The command line."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn, get_args

from pydantic import ValidationError

from prunecv.exercises.catalogue import families
from prunecv.exercises.sets import bundled_sets, load_set
from prunecv.export import Format, Order, Style, selection, write
from prunecv.export.handout import Printed
from prunecv.reading.errors import InputError
from prunecv.settings import Settings
from prunecv.worked.notation import counted


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"prunecv: {message}\n")


def parser() -> argparse.ArgumentParser:
    top = _Parser(
        prog="prunecv",
        description="Study how cross-validation chooses a pruned tree. With no command, it serves.",
    )
    commands = top.add_subparsers(metavar="COMMAND", required=True)

    serve = commands.add_parser("serve", help="start the web app")
    serve.add_argument("--host", help="address to listen on (default: 127.0.0.1)")
    serve.add_argument("--port", help="port to listen on; 0 takes a free one (default: 8000)")
    _add_storage(serve)
    serve.add_argument(
        "--visitor-megabytes", metavar="N", help="room for visitors' progress (default: 1000)"
    )
    serve.add_argument("--public-url", metavar="URL", help="its address behind a proxy")
    serve.add_argument("--trusted-proxy", metavar="IP", help="whose X-Forwarded-* headers count")
    serve.add_argument("--open", action="store_true", default=None, help="open it in a browser")
    serve.set_defaults(run=_serve)

    listing = commands.add_parser("list", help="list the exercise families or the bundled sets")
    listing.add_argument("what", choices=["families", "sets"])
    listing.set_defaults(run=_list)

    check = commands.add_parser("check", help="check a problem set")
    check.add_argument("file", metavar="SET.toml", type=Path)
    check.set_defaults(run=_check)

    export = commands.add_parser("export", help="write exercises with their keys")
    export.add_argument("source", metavar="FAMILY|SET|FILE.toml")
    export.add_argument("--format", choices=get_args(Format), required=True)
    export.add_argument("--variants", metavar="N", type=int, default=1, help="default: 1")
    export.add_argument("--seed", metavar="S", type=int, default=1, help="default: 1")
    export.add_argument("--style", choices=get_args(Style), default=Order.style)
    export.add_argument(
        "--print", choices=get_args(Printed), default=Order.printed, help="on paper"
    )
    export.add_argument("-o", "--output", metavar="FILE", type=Path, help="default: stdout")
    export.set_defaults(run=_export)

    lab = commands.add_parser("lab", help="grow, prune and cross-validate a tree on a data file")
    lab.add_argument("file", metavar="FILE", type=Path, help="CSV or xlsx, with a header row")
    lab.add_argument("--target", metavar="COL", required=True)
    lab.add_argument("--features", metavar="A,B", help="default: every column that suits")
    lab.add_argument("--criterion", choices=["ssr", "gini", "entropy"])
    for flag, default in (("--min-split", 10), ("--min-leaf", 5), ("--max-depth", 100)):
        lab.add_argument(flag, metavar="N", type=int, help=f"default: {default}")
    folds = lab.add_mutually_exclusive_group()
    folds.add_argument("--folds", metavar="K", type=int, help="default: 10")
    folds.add_argument("--fold-column", metavar="COL", help="take each record's fold from here")
    lab.add_argument("--seed", metavar="S", type=int, help="default: 1")
    lab.add_argument("--json", action="store_true", help="write the rows and selection as JSON")
    lab.set_defaults(run=_lab)

    backup = commands.add_parser("backup", help="copy the database to a file, even while serving")
    backup.set_defaults(run=_backup)
    restore = commands.add_parser("restore", help="load a backup into SQLite or PostgreSQL")
    restore.add_argument("--replace", action="store_true", help="overwrite the data that is there")
    restore.set_defaults(run=_restore)
    for command in (backup, restore):
        command.add_argument("file", metavar="FILE", type=Path)
        _add_storage(command)
    return top


def _add_storage(command: argparse.ArgumentParser) -> None:
    command.add_argument("--data-dir", metavar="DIR", help="where the app keeps its files")
    command.add_argument(
        "--database-url", metavar="URL", help="default: SQLite, in the data folder"
    )


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "serve")
    arguments = parser().parse_args(words)
    try:
        arguments.run(arguments)
    except InputError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return 0


def _fail(message: str) -> int:
    print(f"prunecv: {' '.join(message.split())}", file=sys.stderr)
    return 1


def _settings(arguments: argparse.Namespace) -> Settings:
    flags = {name: getattr(arguments, name, None) for name in Settings.model_fields}
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{fault['loc'][0]} {fault['input']!r}: {fault['msg']}") from None


def _serve(arguments: argparse.Namespace) -> None:
    from prunecv.web.server import serve  # The other commands need not wait for Flask to load.

    serve(_settings(arguments))


def _backup(arguments: argparse.Namespace) -> None:
    from prunecv.store.backup import back_up  # The other commands need not wait for SQLAlchemy.

    manifest = back_up(_settings(arguments), arguments.file)
    print(f"Backed up {counted(manifest.rows, 'row')} to {arguments.file}")


def _restore(arguments: argparse.Namespace) -> None:
    from prunecv.store.backup import restore

    manifest = restore(_settings(arguments), arguments.file, arguments.replace)
    print(
        f"Restored {counted(manifest.rows, 'row')}, as of {manifest.made_at:%Y-%m-%d %H:%M %Z}. "
        "Restart any server that is using this database."
    )


def _list(arguments: argparse.Namespace) -> None:
    entries = families() if arguments.what == "families" else bundled_sets()
    width = max(map(len, entries))
    for slug, entry in entries.items():
        print(f"{slug:{width}}  {entry.title}")


def _check(arguments: argparse.Namespace) -> None:
    problem_set = load_set(arguments.file)
    for warning in problem_set.warnings():
        print(f"warning: {warning}")
    print(f"{arguments.file}: valid, with {counted(len(problem_set.problems), 'problem')}")


def _export(arguments: argparse.Namespace) -> None:
    order = Order(
        arguments.format, arguments.variants, arguments.seed, arguments.style, arguments.print
    )
    data = write(selection.find_source(arguments.source), order, selection.COMMAND_LINE)
    if arguments.output:
        arguments.output.write_bytes(data)
    else:
        sys.stdout.buffer.write(data)


def _lab(arguments: argparse.Namespace) -> None:
    from prunecv import lab  # The other commands need not wait for numpy to load.
    from prunecv.lab.data import COMMAND_LINE
    from prunecv.lab.settings import read_settings
    from prunecv.tour.console import as_text

    fields = {name: getattr(arguments, name, None) for name in lab.Settings.model_fields}
    if arguments.features is not None:
        fields["predictors"] = [name.strip() for name in arguments.features.split(",")]
    settings = read_settings({name: value for name, value in fields.items() if value is not None})
    with arguments.file.open("rb") as file:
        experiment = lab.run(lab.read_data(file.read(COMMAND_LINE.size + 1)), settings)
    text = json.dumps(lab.as_json(experiment), indent=2) if arguments.json else as_text(experiment)
    sys.stdout.buffer.write(f"{text}\n".encode())
