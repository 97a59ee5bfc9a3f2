"""Tests on one predictor, which send a record left or right, and tables of such tests."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property

import numpy as np

from prunecv.lab.engine.arrays import Flags, Floats, Integers, LevelSets

LEFT, NEITHER, RIGHT = 1, 0, -1


@dataclass(frozen=True, eq=False)
class Rules:
    """Tests other than the nodes' own: an entry for each, by node and then best first.

    They read as a `Tree`'s do, except that one which `is_reversed` sends `x < threshold` right.

    A competing split's `score` is the impurity that it would remove. A surrogate's is the share
    of the records that it sends the same way as the split, and `adjusted` is the share that it
    gets right of those that going with the majority gets wrong.
    """

    node: Integers
    feature: Integers
    threshold: Floats
    left_levels: LevelSets
    seen_levels: LevelSets
    is_reversed: Flags
    score: Floats
    adjusted: Floats

    def __len__(self) -> int:
        return len(self.node)

    def at(self, node: int) -> range:
        """The entries of one node."""
        return range(*self.node.searchsorted([node, node + 1]).tolist())

    def spans(self, nodes: Integers) -> tuple[Integers, Integers]:
        """The first entry of each of these nodes, and the one after its last."""
        return self._firsts.take(nodes, mode="clip"), self._firsts.take(nodes + 1, mode="clip")

    @cached_property
    def _firsts(self) -> Integers:
        return np.concatenate([[0], np.bincount(self.node).cumsum()])

    def taken(self, entries: Integers | Flags | slice) -> "Rules":
        return Rules(*[getattr(self, each.name)[entries] for each in fields(self)])

    def renumbered(self, number: Integers) -> "Rules":
        """The rules under their nodes' new numbers. A negative number drops a node's rules."""
        node = number[self.node]
        kept = (node >= 0).nonzero()[0]
        return replace(self, node=node).taken(kept[node[kept].argsort(kind="stable")])


@cache
def no_rules(level_bytes: int) -> Rules:
    whole, real = np.empty(0, dtype=np.intp), np.empty(0)
    levels = np.empty((0, level_bytes), dtype=np.uint8)
    return Rules(whole, whole, real, levels, levels, np.empty(0, dtype=np.bool_), real, real)


def joined(tables: Sequence[Rules], shifts: Sequence[int]) -> Rules:
    """Several tables as one, with each one's nodes numbered on from its shift."""
    moved = [replace(it, node=it.node + shift) for it, shift in zip(tables, shifts, strict=True)]
    return Rules(*[np.concatenate([getattr(it, at.name) for it in moved]) for at in fields(Rules)])


def packed(levels: Flags, width: int) -> LevelSets:
    sets = np.zeros((len(levels), width), dtype=np.uint8)
    sets[:, : (levels.shape[1] + 7) // 8] = np.packbits(levels, axis=1, bitorder="little")
    return sets


def codes_by_side(left: LevelSets, seen: LevelSets) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The codes that one test sends left, and those that it sends right."""
    return _codes(seen & left), _codes(seen & ~left)


def _codes(levels: LevelSets) -> tuple[int, ...]:
    return tuple(np.unpackbits(levels, bitorder="little").nonzero()[0].tolist())


def sides(
    values: Floats,
    threshold: Floats,
    left_levels: LevelSets,
    seen_levels: LevelSets | None,
    tests: Integers,
) -> Integers:
    """The side that each value takes at its test.

    A missing value takes `NEITHER`. With `seen_levels`, so does a level that is not among them.
    """
    thresholds = threshold.take(tests)
    side: Integers = (values < thresholds).view(np.int8) - (values >= thresholds).view(np.int8)
    if width := left_levels.shape[1]:
        at = (np.isnan(thresholds) & ~np.isnan(values)).nonzero()[0]
        codes = np.minimum(values.take(at), 8 * width - 1).astype(np.intp)
        cells, bits = tests.take(at) * width + (codes >> 3), codes & 7
        by_level = (left_levels.take(cells) >> bits & 1) * 2 - 1
        side[at] = (
            by_level if seen_levels is None else by_level * (seen_levels.take(cells) >> bits & 1)
        )
    return side


def by_surrogates(surrogates: Rules, x: Floats, rows: Integers, nodes: Integers) -> Integers:
    """Each row's side by the first of its node's surrogates that can tell, or else `NEITHER`."""
    side = np.zeros(len(rows), dtype=np.int8)
    entry, end = surrogates.spans(nodes)
    waiting = (entry < end).nonzero()[0]
    while len(waiting):
        at = entry[waiting]
        values = x[rows[waiting], surrogates.feature[at]]
        found = sides(
            values, surrogates.threshold, surrogates.left_levels, surrogates.seen_levels, at
        )
        side[waiting] = np.where(surrogates.is_reversed[at], -found, found)
        entry[waiting] += 1
        waiting = waiting[(found == NEITHER) & (at + 1 < end[waiting])]
    return side
