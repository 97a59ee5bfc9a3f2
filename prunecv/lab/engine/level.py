"""The records of all the nodes at one depth, kept sorted by every numeric predictor.

Each predictor is sorted once. After that, records only move to their child in the order that they
already have, so no node sorts again.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Final

import numpy as np

from prunecv.lab.engine.arrays import Flags, Floats, Integers

# Lines share their numpy calls up to this many cells, which keeps working arrays near the cache.
_BLOCK_CELLS = 65_536

DROPPED = -1
# A mode of `take` for indices known to be in range: it spares numpy a check and a copy.
UNCHECKED: Final = "wrap"


@dataclass(frozen=True, eq=False)
class Nodes:
    """The positions of a level, which hold its records node after node."""

    sizes: Integers
    starts: Integers

    @cached_property
    def node(self) -> Integers:
        """The node at each position."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    def positions_in(self, flagged: Flags) -> Integers:
        return flagged.repeat(self.sizes).nonzero()[0]


def group(sizes: Integers) -> Nodes:
    return Nodes(sizes, np.add.accumulate(sizes) - sizes)


@dataclass(frozen=True, eq=False)
class Gaps:
    """The line and position of each missing value of a numeric predictor."""

    line: Integers
    position: Integers


@dataclass(frozen=True, eq=False)
class Sorting:
    """A line for each numeric predictor, holding each node's positions in order of its value.

    `tied` flags the lines that repeat a value. If any does, there are `ranks`, which are equal
    where the values are, and so show where no threshold fits. Missing values come last in their
    node, and `gappy` flags the lines that have any.
    """

    order: Integers
    ranks: Integers | None
    tied: list[bool]
    gaps: Gaps | None
    gappy: list[bool]

    def ranks_if_tied(self, block: slice) -> Integers | None:
        return self.ranks[block] if self.ranks is not None and any(self.tied[block]) else None


def rises(ranks: Integers) -> Flags:
    """Whether a threshold fits after each position, with the lines laid end to end.

    A comparison across the end of a line falls on a node's last position, where no cut is made.
    """
    flat = ranks.ravel()
    fits = np.zeros(len(flat), dtype=np.bool_)
    np.not_equal(flat[1:], flat[:-1], out=fits[:-1])
    return fits


def running_sum(lines: Integers) -> Integers:
    """One running sum, which goes on from each line to the next. It may overwrite `lines`.

    Each step of a running sum waits for the last, so it steps over pairs and then fills them in.
    """
    cells = lines.ravel()
    pairs = cells[1::2]
    pairs += cells[:-1:2]
    np.add.accumulate(pairs, dtype=pairs.dtype, out=pairs)
    cells[2::2] += cells[1:-1:2]
    return cells.reshape(lines.shape)


def blocks(lines: int, cells_in_each: int) -> list[slice]:
    step = _BLOCK_CELLS // cells_in_each or 1
    return [slice(start, start + step) for start in range(0, lines, step)]


def line_starts(lines: Integers) -> Integers:
    """A column of the cells at which the lines start, when they are laid end to end."""
    return np.arange(0, lines.size, lines.shape[1])[:, None]


def sort_columns(columns: Floats) -> Sorting:
    """The records in order of each predictor. `columns` has a line for each, and is changed."""
    # numpy sorts several times more quickly without NaN, and a sample has no infinity of its own.
    np.fmin(columns, np.inf, out=columns)
    order, values = columns.argsort(axis=1), np.sort(columns, axis=1)
    is_gap = np.isinf(values)
    differs = values[:, 1:] != values[:, :-1]
    tied, gappy = (~(differs | is_gap[:, 1:]).all(axis=1)).tolist(), is_gap[:, -1].tolist()
    ranks = gaps = None
    if any(tied):
        ranks = np.zeros(columns.shape, dtype=np.int32)
        np.cumsum(differs, axis=1, out=ranks[:, 1:])
    if any(gappy):
        position, line = np.isinf(columns.T).nonzero()
        gaps = Gaps(line, position)
    return Sorting(order, ranks, tied, gaps, gappy)


def at_roots(whole: Sorting, members: Flags) -> Sorting:
    """The sorting of several trees' roots. `members` has a line of flags for each tree."""
    destination = members.cumsum(dtype=np.int32).reshape(members.shape) * members - 1
    order = np.empty((len(whole.order), np.count_nonzero(members)), dtype=np.intp)
    ranks = None if whole.ranks is None else np.empty(order.shape, dtype=np.int32)
    for block in blocks(len(order), members.size):
        moved = destination.take(whole.order[block], axis=1, mode=UNCHECKED).swapaxes(0, 1).ravel()
        kept = (moved != DROPPED).nonzero()[0].reshape(order[block].shape)
        order[block] = moved.take(kept, mode=UNCHECKED)
        if ranks is not None and whole.ranks is not None:
            np.tile(whole.ranks[block], len(members)).take(kept, out=ranks[block], mode=UNCHECKED)
    gaps = whole.gaps and _remaining(
        np.tile(whole.gaps.line, len(members)), destination[:, whole.gaps.position].ravel()
    )
    return Sorting(order, ranks, whole.tied, gaps, whole.gappy)


def at_children(parents: Sorting, sources: Integers, lefts: int) -> Sorting:
    """The sorting one level down, where all the left children come before all the right ones.

    `sources` has each record's position in the level above. The first `lefts` of them went left.
    The result overwrites `parents`, because fresh memory at every level is slow to touch. Lines
    only get shorter, so none is overwritten before it is read.
    """
    lines, positions = parents.order.shape
    destination = np.empty(positions, dtype=np.int32)
    destination.fill(DROPPED)
    destination[sources] = np.arange(len(sources), dtype=np.int32)
    order = _narrowed(parents.order, len(sources))
    ranks = None if parents.ranks is None else _narrowed(parents.ranks, len(sources))
    for block in blocks(lines, positions):
        moved = destination.take(parents.order[block], mode=UNCHECKED)
        cells = moved.ravel()
        # Read as unsigned, DROPPED is huge, so one comparison finds the left children.
        left = (cells.view(np.uint32) < lefts).nonzero()[0].reshape(len(moved), -1)
        right = (cells >= lefts).nonzero()[0].reshape(len(moved), -1)
        order[block, :lefts] = cells.take(left, mode=UNCHECKED)
        order[block, lefts:] = cells.take(right, mode=UNCHECKED)
        if ranks is not None and parents.ranks is not None:
            halves = [parents.ranks[block].take(each, mode=UNCHECKED) for each in (left, right)]
            np.concatenate(halves, axis=1, out=ranks[block])
    gaps = parents.gaps and _remaining(
        parents.gaps.line, destination.take(parents.gaps.position, mode=UNCHECKED)
    )
    return Sorting(order, ranks, parents.tied, gaps, parents.gappy)


def _remaining(line: Integers, destination: Integers) -> Gaps:
    kept = (destination != DROPPED).nonzero()[0]
    position = destination.take(kept, mode=UNCHECKED).astype(np.intp)
    return Gaps(line.take(kept, mode=UNCHECKED), position)


def _narrowed(lines: Integers, width: int) -> Integers:
    return lines.ravel()[: len(lines) * width].reshape(len(lines), width)
