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

_PENALTY = words(r"(ccp )?alphas?|α|cp|penalty")
_SPELLED_PENALTY = re.compile(r"(?:alpha|α) ?= ?(.+)", re.IGNORECASE)
_OTHER_PARAMETER = words(r"(max ?)?depth|n?splits?|lambda|k")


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
    elif all(SPELLED_LEAVES.fullmatch(name) or is_number(name) for name in names):
        keys = ranks = leaves = counts = [leaf_count(table, row, 0) for row in rows]
        names, ordering = [leaves_label(count) for count in counts], "leaves"
    table.refuse_repeats(rows, 0, keys, "candidate")
    return Naming(names, leaves, ordering, tuple(sorted(range(len(rows)), key=ranks.__getitem__)))
