"""The best threshold on each numeric predictor, for every node of a level at once.

Every cut is scored, barred or not, which is the quickest way if scoring is cheap.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from prunecv.lab.engine.arrays import Floats, Integers
from prunecv.lab.engine.level import UNCHECKED, blocks, line_starts, rises
from prunecv.lab.engine.scanning import Scan


@dataclass(frozen=True, eq=False)
class Scores:
    """The `best` gain of each numeric predictor and node. A small level keeps `every` cut's too."""

    cuts: Scan
    best: Floats
    every: Floats | None

    def lowest_cuts(
        self, line: Integers, cells: Integers, order: Integers, least_gain: Floats
    ) -> Integers:
        """Each node's lowest cut that gains enough on its own `line`.

        `cells` are those lines' cells of the sorting, and `order` is what they hold.
        """
        nodes = self.cuts.nodes
        gains = self._again(line, cells, order) if self.every is None else self.every.take(cells)
        enough = gains >= least_gain.repeat(nodes.sizes)
        # A node with no such cut gets a position that is in range, and its caller ignores it.
        enough[-2], enough[-1] = True, False
        candidates = enough.nonzero()[0]
        cut: Integers = candidates[candidates.searchsorted(nodes.starts)]
        return cut

    def _again(self, line: Integers, cells: Integers, order: Integers) -> Floats:
        """Scoring a large level's winning predictors again is cheaper than keeping every gain."""
        cuts, sorting = self.cuts, self.cuts.sorting
        ranks = None if sorting.ranks is None else sorting.ranks.take(cells, mode=UNCHECKED)
        present = cuts.present_on(line)[None] if sorting.gaps else None
        return _gains(cuts, order[None], ranks, present).ravel()


def score(cuts: Scan) -> Scores:
    sorting = cuts.sorting
    best = np.empty((len(sorting.order), len(cuts.nodes.sizes)), dtype=np.int64)
    parts = blocks(*sorting.order.shape)
    for block in parts:
        present = cuts.present[block] if any(sorting.gappy[block]) else None
        gains = _gains(cuts, sorting.order[block], sorting.ranks_if_tied(block), present)
        # Floats that are not negative sort as their bits do, and integers compare more quickly.
        np.maximum.reduceat(gains.view(np.int64), cuts.nodes.starts, axis=1, out=best[block])
    return Scores(cuts, np.maximum(best.view(np.float64), 0.0), gains if len(parts) == 1 else None)


def between(x: Floats, around: Integers, columns: Integers) -> Floats:
    """The thresholds that part each row in the first line of `around` from that in the second."""
    below, above = x[around[0], columns], x[around[1], columns]
    middle: Floats = (below + above) / 2
    # Between neighbouring floats the midpoint may round down, and then nothing would be less.
    return np.where(middle > below, middle, above)


def _gains(cuts: Scan, order: Integers, ranks: Integers | None, present: Integers | None) -> Floats:
    """The gain of each cut, and 0 or less if it is barred.

    `present` is needed if there are gaps, and `ranks` if values repeat.
    """
    sums = cuts.left_sums(order)
    gains = cuts.score(sums) if present is None else _gains_with_gaps(cuts, sums, present)
    if ranks is not None:
        gains *= rises(ranks).reshape(gains.shape)
    return gains


def _gains_with_gaps(cuts: Scan, sums: Iterator[Integers], present: Integers) -> Floats:
    """The gains in SSR or Gini among the records that have the predictor."""
    sizes, divisor = cuts.nodes.sizes, np.maximum(present, 1)
    right = present.repeat(sizes, axis=1)
    right -= cuts.left
    gains = cuts.inverse.take(right, mode="clip")
    gains += cuts.left_inverse
    last = divisor + (cuts.nodes.starts - 1) + line_starts(right)
    squares = []
    for each in sums:
        centred = (each.take(last) / divisor).repeat(sizes, axis=1)
        centred *= cuts.left_as_floats
        centred -= each
        squares.append(np.square(centred, out=centred))
    gains *= sum(squares[1:], squares[0])
    return gains
