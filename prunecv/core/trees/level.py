"""The records of all the nodes at one depth, kept sorted by every numeric predictor.

Each predictor is sorted once. After that, records only move to their child in the order that they
already have, so no node sorts again.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from prunecv.core.trees.arrays import Flags, Floats, Integers

# Working arrays of about this many cells stay in the processor's cache.
_BLOCK_CELLS = 32_768

DROPPED = -1


@dataclass(frozen=True, eq=False)
class Nodes:
    """Rows of the sample, node after node. `node` has the node at each position of `rows`."""

    rows: Integers
    sizes: Integers
    starts: Integers
    node: Integers


def group(rows: Integers, sizes: Integers) -> Nodes:
    return Nodes(rows, sizes, sizes.cumsum() - sizes, np.arange(len(sizes)).repeat(sizes))


@dataclass(frozen=True, eq=False)
class Sorting:
    """A line for each numeric predictor, holding each node's positions in order of its value.

    `ranks` are equal where the values are, so they show where no threshold fits.
    """

    order: Integers
    ranks: Integers


def blocks(lines: int, cells_in_each: int) -> Iterator[slice]:
    step = max(1, _BLOCK_CELLS // cells_in_each)
    return (slice(start, start + step) for start in range(0, lines, step))


def sort_columns(columns: Floats) -> Sorting:
    """`columns` has a line for each predictor."""
    order = columns.argsort(axis=1)
    values = np.take_along_axis(columns, order, axis=1)
    ranks = np.zeros(columns.shape, dtype=np.int32)
    np.cumsum(values[:, 1:] != values[:, :-1], axis=1, out=ranks[:, 1:])
    return Sorting(order, ranks)


def at_roots(whole: Sorting, members: Flags) -> Sorting:
    """The sorting of several trees' roots. `members` has a line of flags for each tree."""
    destination = np.where(members, members.cumsum().reshape(members.shape) - 1, DROPPED)
    sorting = _empty(len(whole.order), int(members.sum()))
    for block in blocks(len(whole.order), members.size):
        moved = destination.take(whole.order[block], axis=1).swapaxes(0, 1).ravel()
        kept = (moved != DROPPED).nonzero()[0]
        ranks = np.tile(whole.ranks[block], len(members))
        sorting.order[block] = moved.take(kept).reshape(-1, sorting.order.shape[1])
        sorting.ranks[block] = ranks.take(kept).reshape(-1, sorting.order.shape[1])
    return sorting


def at_children(parents: Sorting, sources: Integers, lefts: int) -> Sorting:
    """The sorting one level down, where all the left children come before all the right ones.

    `sources` has each record's position in the level above. The first `lefts` of them went left.
    """
    lines, positions = parents.order.shape
    destination = np.full(positions, DROPPED)
    destination[sources] = np.arange(len(sources))
    sorting = _empty(lines, len(sources))
    for block in blocks(lines, positions):
        moved = destination.take(parents.order[block], mode="wrap")
        # Read as unsigned, DROPPED is huge, so one comparison finds the left children.
        sides = (moved.view(np.uintp) < lefts, moved >= lefts)
        kept = np.concatenate(
            [side.ravel().nonzero()[0].reshape(len(moved), -1) for side in sides], axis=1
        )
        # Every index is in range: "wrap" only spares numpy a check and a copy.
        moved.take(kept, out=sorting.order[block], mode="wrap")
        parents.ranks[block].take(kept, out=sorting.ranks[block], mode="wrap")
    return sorting


def _empty(lines: int, positions: int) -> Sorting:
    shape = (lines, positions)
    return Sorting(np.empty(shape, dtype=np.intp), np.empty(shape, dtype=np.int32))
