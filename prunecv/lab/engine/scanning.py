"""What every search of a level starts from: its records, their order and their running sums."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prunecv.lab.engine.arrays import Floats, Integers
from prunecv.lab.engine.impurity import Scorer, Tallies, inverses, scorer
from prunecv.lab.engine.level import UNCHECKED, Nodes, Sorting, running_sum


@dataclass(frozen=True, eq=False)
class Scan:
    """The cuts after every position of a level, which has `left` records of its node before it.

    `rows` has the sample's row at each position.
    """

    nodes: Nodes
    rows: Integers
    sorting: Sorting
    tallies: Tallies
    min_leaf: int
    positions: Integers
    left: Integers
    inverse: Floats

    @cached_property
    def score(self) -> Scorer:
        """The scorer for any order of the records."""
        right = self.nodes.sizes.repeat(self.nodes.sizes)
        right -= self.left
        return scorer(self.tallies, lambda: self.nodes.node, self.left, right, self.inverse)

    @cached_property
    def left_as_floats(self) -> Floats:
        return self.left.astype(np.float64)

    @cached_property
    def left_inverse(self) -> Floats:
        return self.inverse.take(self.left, mode="clip")

    @cached_property
    def present(self) -> Integers:
        """How many records of each node have each numeric predictor."""
        return self.nodes.sizes - self.in_gaps()

    def present_on(self, line: Integers) -> Integers:
        """How many records of each node have the predictor on its own `line`."""
        return self.present[line, np.arange(len(line))]

    def in_gaps(self, amounts: Integers | None = None) -> Integers:
        """For each numeric predictor and node, the records that lack it, or their `amounts`."""
        gaps, shape = self.sorting.gaps, (len(self.sorting.order), len(self.nodes.sizes))
        if gaps is None:
            return np.zeros(shape, dtype=np.int64)
        weights = None if amounts is None else amounts.take(gaps.position, mode=UNCHECKED)
        totals = np.bincount(self._gap_cells, weights, shape[0] * shape[1])
        return totals.reshape(shape).astype(np.int64, copy=False)

    @cached_property
    def _gap_cells(self) -> Integers:
        gaps = self.sorting.gaps
        assert gaps
        cells = self.nodes.node.take(gaps.position, mode=UNCHECKED)
        cells += gaps.line * len(self.nodes.sizes)
        return cells

    def left_sums(self, order: Integers) -> Iterator[Integers]:
        """For each line of tallies, its sum left of every cut, in each line of `order`."""
        lines, totals = self.tallies.lines, self.tallies.totals
        order = order.astype(np.intp, copy=False)
        for line in range(len(lines)):
            values = lines[line].take(order, mode=UNCHECKED)
            if totals is not None:
                # Taking off the node before restarts the running sum at each node.
                values[:, self.nodes.starts[1:]] -= totals[line, :-1]
                values[1:, 0] -= totals[line, -1]
            yield running_sum(values)


def scan(nodes: Nodes, rows: Integers, sorting: Sorting, tallies: Tallies, min_leaf: int) -> Scan:
    positions = np.arange(len(rows))
    left = positions - (nodes.starts - 1).repeat(nodes.sizes)
    inverse = inverses(len(rows), min_leaf)
    return Scan(nodes, rows, sorting, tallies, min_leaf, positions, left, inverse)
