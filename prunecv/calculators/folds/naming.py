"""What a fold table's first column means: leaf counts, penalties or names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from prunecv.core.exact import Exact
from prunecv.core.folds import Ordering
from prunecv.reading.columns import SPELLED_LEAVES, leaf_count, words
from prunecv.reading.numbers import is_number
from prunecv.reading.tables import Table
from prunecv.worked.notation import leaves_label

_PENALTY = words(r"(penalty |ccp )?(alphas?|α)( values?)?|cp|penalty")
_SPELLED_PENALTY = re.compile(r"(?:alpha|α) ?= ?(.+)", re.IGNORECASE)
_OTHER_PARAMETER = words(r"(max ?)?depth|n?splits?|lambda|k|min.*")


@dataclass(frozen=True)
class Naming:
    labels: Sequence[str]
    leaves: Sequence[int | None]
    ordering: Ordering
    by_simplicity: tuple[int, ...]


def read_names(table: Table, rows: Sequence[int]) -> Naming:
    heading, names = table.header[0], [table.text(row, 0) for row in rows]
    leaves: Sequence[int | None] = [None] * len(rows)
    ordering: Ordering = "rows"
    ranks: Sequence[Exact] = range(len(rows))
    keys: Sequence[Exact | str] = [name.casefold() for name in names]
    if _PENALTY.fullmatch(heading) or all(map(_SPELLED_PENALTY.fullmatch, names)):
        names = [
            match[1] if (match := _SPELLED_PENALTY.fullmatch(name)) else name for name in names
        ]
        bare = table.renamed(dict(zip(rows, names, strict=True)))
        keys = ranks = [-bare.amount(row, 0, "a penalty") for row in rows]
        symbol = "cp" if heading.lower() == "cp" else "α"
        names, ordering = [f"{symbol} = {name}" for name in names], "alpha"
    elif _OTHER_PARAMETER.fullmatch(heading):
        names = [f"{heading} {name}" for name in names]
    elif heading.lower() == "leaves" and _partly_numbered(names):
        row = next(row for row, name in zip(rows, names, strict=True) if not _is_size(name))
        raise table.fault(row, 0, "give its number of leaves, as the other candidates do.")
    elif all(map(_is_size, names)):
        keys = ranks = leaves = counts = [leaf_count(table, row, 0) for row in rows]
        names, ordering = [leaves_label(count) for count in counts], "leaves"
    table.refuse_repeats(rows, 0, keys, "candidate")
    return Naming(names, leaves, ordering, tuple(sorted(range(len(rows)), key=ranks.__getitem__)))


def _is_size(name: str) -> bool:
    return bool(SPELLED_LEAVES.fullmatch(name)) or is_number(name)


def _partly_numbered(names: Sequence[str]) -> bool:
    return any(map(_is_size, names)) and not all(map(_is_size, names))
