"""The command line."""

import argparse
import io
import sys
from collections.abc import Sequence
from typing import NoReturn

from prunecv.cli import content, lti, running
from prunecv.parsing.errors import InputError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"prunecv: {message}\n")


def parser() -> argparse.ArgumentParser:
    top = _Parser(
        prog="prunecv",
        description="Study and teach actuarial Exam SRM. With no command, it serves.",
    )
    commands = top.add_subparsers(metavar="COMMAND", required=True)
    running.add_commands(commands.add_parser)
    content.add_commands(commands.add_parser)
    lti.add_commands(commands.add_parser)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "serve")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows-1252, say, has no α.
            stream.reconfigure(errors="backslashreplace")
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
