"""A table of settings by folds, into each setting's scores."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from prunecv.calculators.model import reading_notes
from prunecv.core.exact import Exact, mean
from prunecv.core.folds import Candidate, summarise
from prunecv.reading.columns import SIZE, SUMMARY, SUMMARY_ROW, check_rows, without_remarks, words
from prunecv.reading.errors import InputError, check_count, quoted
from prunecv.reading.numbers import is_number, read_number
from prunecv.reading.tables import Table

MAX_SETTINGS = 200
MAX_FOLDS = 100
MAX_SPLITS = 50
MAX_SCORES = 20_000

FOLD = words(r"(fold|k|cv) ?\d+|\d+|split\d+ test score")
_SPLIT = words("split|repeat|repetition")
_SECOND = words(r"((fit|run|training) ?)?(time|seconds)\b.*|memory|leaves|nodes")


@dataclass(frozen=True)
class Setting:
    """`scores.rates` holds all its scores, a split after a split."""

    values: tuple[str, ...]
    scores: Candidate
    second: Exact | None

    @property
    def name(self) -> str:
        return ", ".join(self.values)


@dataclass(frozen=True)
class ScoreGrid:
    """`splits` is empty without a split column, and `second` without a second score."""

    parameters: tuple[str, ...]
    settings: tuple[Setting, ...]
    folds: int
    splits: tuple[str, ...]
    second: str
    notes: tuple[str, ...]

    def split_mean(self, setting: Setting, split: int) -> Exact:
        return mean(setting.scores.rates[split * self.folds : (split + 1) * self.folds])


@dataclass(frozen=True)
class _Columns:
    parameters: list[int]
    folds: list[int]
    split: int | None
    second: int | None


def read_grid(table: Table, second: str) -> ScoreGrid:
    table = without_remarks(table)
    check_rows(table, "settings", MAX_SCORES)
    table = table.keeping(
        [at for at, name in enumerate(table.header) if not _is_summary(name, second)]
    )
    columns = _find_columns(table, second)
    if _has_row_numbers(table, columns):
        table = table.keeping(range(1, len(table.header)))
        columns = _find_columns(table, second)
    check_count(len(columns.folds), "folds", MAX_FOLDS)
    check_count(len(table.body) * len(columns.folds), "scores", MAX_SCORES)
    by_setting: dict[tuple[Exact | str, ...], list[int]] = {}
    for row in table.body:
        key = tuple(_identity(table.rows[row][column]) for column in columns.parameters)
        if key not in by_setting and not _is_setting(table, row, columns):
            problem = (
                "this row seems to hold sizes or a summary, and is not a setting. Remove it or "
                "rename it. For sizes, use the fold calculator."
            )
            raise table.fault(row, columns.parameters[0], problem)
        by_setting.setdefault(key, []).append(row)
    splits = _split_names(table, columns.split)
    check_count(len(by_setting), "settings", MAX_SETTINGS)
    check_count(len(splits), "splits", MAX_SPLITS)
    return ScoreGrid(
        parameters=tuple(table.header[column] for column in columns.parameters),
        settings=tuple(_setting(table, columns, rows, splits) for rows in by_setting.values()),
        folds=len(columns.folds),
        splits=tuple(splits.values()),
        second="" if columns.second is None else table.header[columns.second],
        notes=tuple(reading_notes(table)),
    )


def _is_summary(heading: str, second: str) -> bool:
    wanted = heading.casefold() == second.casefold() or _SECOND.fullmatch(heading)
    return bool(SUMMARY.fullmatch(heading)) and not wanted


def _has_row_numbers(table: Table, columns: _Columns) -> bool:
    """R and pandas write them first, under no heading, and the rows differ without them."""
    if table.header[0] or len(columns.parameters) < 2:
        return False
    naming = [at for at in (*columns.parameters, columns.split) if at]
    names = {tuple(table.rows[row][at] for at in naming) for row in table.body}
    return len(names) == len(table.body) and all(row[0].isdigit() for row in table.rows[1:])


def _is_setting(table: Table, row: int, columns: _Columns) -> bool:
    """A row of sizes or means is not one, but "mean" and "n" can be a hyperparameter's values."""
    first, *others = [table.rows[row][at] for at in columns.parameters]
    is_size = SIZE.fullmatch(first)
    if not is_size and not SUMMARY_ROW.fullmatch(first):
        return True
    if others:
        return all(others)
    split = columns.split
    peers = [
        at for at in table.body if split is None or table.rows[at][split] == table.rows[row][split]
    ]
    rest = [at for at in peers if at != row]
    if not rest or all(is_number(table.rows[at][columns.parameters[0]]) for at in rest):
        return False
    own = [table.number(row, at) for at in columns.folds]
    scores = [[table.number(other, at) for other in rest] for at in columns.folds]
    if is_size:
        return not all(map(_could_be_size, own, scores))
    cells = [table.rows[row][at] for at in columns.folds]
    return row != peers[-1] or not all(map(_could_be_summary, cells, own, scores))


def _could_be_size(value: Exact, scores: Sequence[Exact]) -> bool:
    are_whole = all(score.denominator == 1 for score in scores)
    return value.denominator == 1 and (value > max(scores) or not are_whole)


def _could_be_summary(cell: str, value: Exact, scores: Sequence[Exact]) -> bool:
    places = len(re.sub(r"^[^.,]*|\D", "", cell)) + 2 * ("%" in cell)
    slack = Fraction(1, 2 * 10**places)
    return any(each - slack <= value <= each + slack for each in (mean(scores), sum(scores)))


def _identity(value: str) -> Exact | str:
    return read_number(value, "point") if is_number(value) else value.casefold()


def _find_columns(table: Table, second_name: str) -> _Columns:
    header = table.header
    folds = [at for at, name in enumerate(header) if FOLD.fullmatch(name)]
    if not folds:
        raise InputError("No column is headed as a fold. Head the scores “fold 1”, “fold 2”, …")
    split = table.find_column(_SPLIT)
    others = [at for at in range(len(header)) if at not in folds and at != split]
    if not others:
        raise InputError(
            "No column names the settings. Add one, such as “depth”, before the folds."
        )
    seconds = [at for at in others if _SECOND.fullmatch(header[at])]
    if seconds and seconds[0] == 0 and header[0].lower() in ("leaves", "nodes"):
        del seconds[0]  # In the first column, a tree's size is what is being tuned.
    if second_name:
        named = [at for at in others if header[at].casefold() == second_name.casefold()]
        if not named and second_name.lower() != "none":
            raise InputError(
                f"The second score is {quoted(second_name)}, and no column is headed so."
            )
        seconds = named + [at for at in seconds if named and at not in named]
    parameters = [at for at in others if at not in seconds] or [seconds.pop(0)]
    for at in parameters:
        if folds[0] < at < folds[-1] or (not header[at] and at > folds[0]):
            raise table.fault(0, at, "this column is among the folds, but is not headed as one.")
    return _Columns(parameters, folds, split, next(iter(seconds), None))


def _split_names(table: Table, column: int | None) -> dict[str, str]:
    if column is None:
        return {}
    return {table.text(row, column).casefold(): table.rows[row][column] for row in table.body}


def _setting(
    table: Table, columns: _Columns, rows: Sequence[int], splits: dict[str, str]
) -> Setting:
    first = columns.parameters[0]
    keys = [
        "" if columns.split is None else table.rows[row][columns.split].casefold() for row in rows
    ]
    table.refuse_repeats(rows, first, keys, "setting")
    for key, name in splits.items():
        if key not in keys:
            raise table.fault(rows[0], first, f"this setting has no row for split {quoted(name)}.")
    in_order = [rows[keys.index(key)] for key in splits] or rows
    values = tuple(table.text(rows[0], column) for column in columns.parameters)
    label = ", ".join(
        f"{table.header[column]} {value}".strip() if is_number(value) else value
        for column, value in zip(columns.parameters, values, strict=True)
    )
    scores = [table.number(row, column) for row in in_order for column in columns.folds]
    second = None
    if columns.second is not None:
        second = mean([table.number(row, columns.second) for row in rows])
    return Setting(values, summarise(label, scores, (), "rates"), second)
