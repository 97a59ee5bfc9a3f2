"""The command that runs the tree lab on a data file."""

import argparse
import gc
import json
import sys
from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from prunecv.parsing.errors import InputError

if TYPE_CHECKING:
    from prunecv.lab import DataSet, Experiment, Settings


def add_commands(command: Callable[..., argparse.ArgumentParser]) -> None:
    lab = command("lab", help="grow, prune and cross-validate a tree on a data file")
    lab.add_argument("file", metavar="FILE", type=Path, help="CSV or xlsx, with a header row")
    lab.add_argument("--target", metavar="COL", required=True)
    lab.add_argument("--features", metavar="A,B", help="default: every column that suits")
    lab.add_argument("--sheet", metavar="NAME", default="", help="default: the one with most data")
    lab.add_argument(
        "--type",
        metavar="COL=TYPE",
        action="append",
        default=[],
        help="number, category, ordered, as-written, decimal-point, decimal-comma, day-first or "
        "month-first",
    )
    lab.add_argument(
        "--order",
        metavar="COL=A,B,C",
        action="append",
        default=[],
        help="an ordered category's levels, lowest first",
    )
    lab.add_argument("--criterion", choices=["ssr", "gini", "entropy", "poisson"])
    lab.add_argument("--exposure", metavar="COL", help="grow a Poisson tree, of rates per unit")
    lab.add_argument("--weights", metavar="COL", help="count each record this many times")
    for flag, default in (("--min-split", 10), ("--min-leaf", 5), ("--max-depth", 100)):
        lab.add_argument(flag, metavar="N", type=int, help=f"default: {default}")
    folds = lab.add_mutually_exclusive_group()
    folds.add_argument("--folds", metavar="K", type=int, help="default: 10")
    folds.add_argument("--fold-column", metavar="COL", help="take each record's fold from here")
    lab.add_argument("--rule", choices=["best", "one-se"], help="default: best")
    lab.add_argument("--seed", metavar="S", type=int, help="default: 1")
    lab.add_argument("--json", action="store_true", help="write the rows and selection as JSON")
    lab.add_argument("--predict", metavar="NEW", type=Path, help="score this file's records")
    lab.add_argument("--predict-sheet", metavar="NAME", default="", help="its sheet to score")
    lab.add_argument("-o", "--output", metavar="OUT", type=Path, help="where --predict writes")
    lab.add_argument("--held-out", metavar="OUT", type=Path, help="write each CV prediction")
    lab.add_argument("--r-script", metavar="OUT", type=Path, help="write the run for rpart")
    lab.set_defaults(run=_lab)


def _lab(arguments: argparse.Namespace) -> None:
    from prunecv import lab  # The other commands need not wait for numpy to load.
    from prunecv.lab_report.console import as_text

    _check_files(arguments)
    settings = _settings(arguments)
    new = _content(arguments.predict) if arguments.predict else None
    data = _read(arguments.file, arguments.sheet)
    experiment = lab.run(data, settings)
    if new is not None:
        _predict(experiment, new, arguments)
    _write_files(experiment, data, arguments)
    if new is None or arguments.output:
        text = (
            json.dumps(lab.as_json(experiment), indent=2) if arguments.json else as_text(experiment)
        )
        sys.stdout.buffer.write(f"{text}\n".encode())


def _check_files(arguments: argparse.Namespace) -> None:
    if arguments.output and not arguments.predict:
        raise InputError("-o names the file that --predict writes. Give --predict too.")
    if arguments.predict_sheet and not arguments.predict:
        raise InputError("--predict-sheet names a sheet of the file to score. Give --predict too.")
    if arguments.predict and arguments.json and not arguments.output:
        raise InputError("With --json, the predictions need a file of their own. Give -o too.")
    taken = {path.resolve() for path in (arguments.file, arguments.predict) if path}
    for path in filter(None, (arguments.output, arguments.held_out, arguments.r_script)):
        if path.resolve() in taken:
            raise InputError(f"{path} is read or written already. Choose another name.")
        taken.add(path.resolve())


def _settings(arguments: argparse.Namespace) -> "Settings":
    from prunecv.lab.settings import Settings, read_levels, read_settings

    fields = {name: getattr(arguments, name, None) for name in Settings.model_fields}
    if arguments.features is not None:
        fields["predictors"] = [name.strip() for name in arguments.features.split(",")]
    fields["kinds"] = dict(each.rpartition("=")[::2] for each in arguments.type)
    orders = (each.partition("=") for each in arguments.order)
    fields["orders"] = {name: read_levels(levels) for name, _, levels in orders}
    return read_settings({name: value for name, value in fields.items() if value is not None})


def _content(path: Path) -> bytes:
    from prunecv.lab.data import COMMAND_LINE

    with path.open("rb") as file:
        return file.read(COMMAND_LINE.size + 1)


def _read(path: Path, sheet: str) -> "DataSet":
    from prunecv.lab import read_data

    # The collector would walk a large file's rows again and again, and find nothing to free.
    gc.disable()
    try:
        return read_data(_content(path), sheet=sheet)
    finally:
        gc.enable()


def _predict(experiment: "Experiment", new: bytes, arguments: argparse.Namespace) -> None:
    from prunecv.lab.data import COMMAND_LINE
    from prunecv.lab.prediction import model_of
    from prunecv.lab_report.scoring import score
    from prunecv.render.files import csv_file

    try:
        scores = score(model_of(experiment), new, arguments.predict_sheet, COMMAND_LINE, csv_file)
    except InputError as error:
        raise InputError(f"{arguments.predict}: {error}") from None
    for note in (*([] if arguments.output else experiment.notes), *scores.notes):
        print(f"Note: {note}", file=sys.stderr)
    write = arguments.output.write_bytes if arguments.output else sys.stdout.buffer.write
    write(_unmarked(scores.csv))


def _write_files(experiment: "Experiment", data: "DataSet", arguments: argparse.Namespace) -> None:
    if arguments.held_out:
        from prunecv.lab_report.quality import held_out_sheet
        from prunecv.render.files import csv_file

        arguments.held_out.write_bytes(_unmarked(csv_file(held_out_sheet(experiment))))
    if arguments.r_script:
        from prunecv.lab_report.r_script import r_script

        arguments.r_script.write_bytes(r_script(experiment, data).encode())


def _unmarked(csv: bytes) -> bytes:
    """The file without its byte-order mark, which other programs would read into a heading."""
    return csv.removeprefix(BOM_UTF8)
