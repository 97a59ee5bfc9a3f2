"""The commands that need no database: list, check, export and lab."""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import get_args

from prunecv.blocks.notation import counted
from prunecv.catalogue.families import families
from prunecv.catalogue.sets import ProblemSet, as_set, bundled_sets, load
from prunecv.catalogue.syllabus import syllabus
from prunecv.cli import lab
from prunecv.export import Format, Order, Style, selection, write
from prunecv.export.handout import Printed
from prunecv.parsing.errors import InputError
from prunecv.questions.family import Family
from prunecv.render.proofing import DRAWS, warnings_for


def add_commands(command: Callable[..., argparse.ArgumentParser]) -> None:
    listing = command("list", help="list the exercise families or the bundled sets")
    listing.add_argument("what", choices=["families", "sets"])
    listing.add_argument("--json", action="store_true", help="write the list as JSON")
    listing.set_defaults(run=_list)

    check = command("check", help="check a question or a problem set")
    check.add_argument("file", metavar="FILE.toml", type=Path, help=f"it is tried on {DRAWS} draws")
    check.set_defaults(run=_check)

    export = command("export", help="write problems and keys for paper, Moodle or Canvas")
    export.add_argument(
        "source",
        metavar="FAMILY|SET|FILE.toml|mock-exam",
        help='what to export; "prunecv list" names the families and sets',
    )
    export.add_argument(
        "--format",
        choices=get_args(Format),
        required=True,
        help="html is for paper, and qti for Canvas",
    )
    export.add_argument(
        "--variants", metavar="N", type=int, default=1, help="how many versions (default: 1)"
    )
    export.add_argument(
        "--seed",
        metavar="S",
        type=int,
        default=1,
        help="the same seed gives the same problems; keep it from students (default: 1)",
    )
    export.add_argument(
        "--style",
        choices=get_args(Style),
        help="every part, or one exam question from each problem "
        "(default: free-response, or five-choice for mock-exam)",
    )
    export.add_argument(
        "--print",
        choices=get_args(Printed),
        default=Order.printed,
        help="what a handout holds (default: all)",
    )
    export.add_argument("-o", "--output", metavar="FILE", type=Path, help="default: stdout")
    export.set_defaults(run=_export)

    lab.add_commands(command)


def _list(arguments: argparse.Namespace) -> None:
    entries = families() if arguments.what == "families" else bundled_sets()
    if arguments.json:
        print(json.dumps([_described(*each) for each in entries.items()], indent=2))
        return
    width = max(map(len, entries))
    for slug, entry in entries.items():
        print(f"{slug:{width}}  {entry.title}")


def _described(slug: str, entry: Family | ProblemSet) -> dict[str, object]:
    if isinstance(entry, ProblemSet):
        return {"slug": slug, "title": entry.title}
    return {
        "slug": slug,
        "title": entry.title,
        "topic": syllabus().chapters[entry.chapter].topic,
        "conceptual": entry.file.conceptual,
        "extension": entry.extension,
    }


def _check(arguments: argparse.Namespace) -> None:
    source = load(arguments.file)
    problems = as_set(source).problems
    for number, problem in enumerate(problems, start=1):
        place = "" if isinstance(source, Family) else f"problem {number}, "
        try:
            warnings = warnings_for(problem)
        except InputError as error:
            raise InputError(f"{arguments.file}: {place}{error}") from None
        for warning in warnings:
            print(f"warning: {place}{warning}")
    if isinstance(source, Family):
        print(f"{arguments.file}: valid" + f", in {DRAWS} draws" * source.draws)
    else:
        print(f"{arguments.file}: valid, with {counted(len(problems), 'problem')}")


def _export(arguments: argparse.Namespace) -> None:
    source = selection.find_source(arguments.source)
    usual: Style = "five-choice" if isinstance(source, selection.MockExam) else Order.style
    style = arguments.style or usual
    order = Order(arguments.format, arguments.variants, arguments.seed, style, arguments.print)
    data = write(source, order, selection.COMMAND_LINE)
    if arguments.output:
        arguments.output.write_bytes(data)
    else:
        sys.stdout.buffer.write(data)
