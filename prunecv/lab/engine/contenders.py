"""The best thresholds when scoring is costly: with masses, or with entropy and gaps.

Only the cuts that could win are scored, and only those that tie for a predictor's best are kept.
"""

from dataclasses import dataclass

import numpy as np

from prunecv.lab.engine.arrays import Floats, Integers
from prunecv.lab.engine.impurity import purity
from prunecv.lab.engine.level import UNCHECKED, blocks, line_starts, rises
from prunecv.lab.engine.scanning import Scan


@dataclass(frozen=True, eq=False)
class Contenders:
    """The `best` gain of each numeric predictor and node, and the cuts that tie for it.

    The other fields have an entry for each such cut, by line and then by position.
    """

    best: Floats
    line: Integers
    node: Integers
    cut: Integers
    gain: Floats

    def lowest_cuts(self, line: Integers, least_gain: Floats) -> Integers:
        """Each node's lowest cut that gains enough on its own `line`, or else the level's first."""
        enough = (self.line == line[self.node]) & (self.gain >= least_gain[self.node])
        nodes, first = np.unique(self.node[enough], return_index=True)
        cut = np.zeros(len(line), dtype=np.intp)
        cut[nodes] = self.cut[enough][first]
        return cut


def are_needed(cuts: Scan) -> bool:
    tallies, sorting = cuts.tallies, cuts.sorting
    has_costly_gaps = tallies.criterion == "entropy" and sorting.gaps is not None
    return (tallies.has_mass or has_costly_gaps) and len(sorting.order) > 0


def score(cuts: Scan) -> Contenders:
    lines, count = cuts.sorting.order.shape
    best = np.zeros(cuts.present.shape)
    cells, gains = [], []
    for block in blocks(lines, count):
        at, found, counts = _scored(cuts, block)
        has_cut = counts.nonzero()[0]
        highest = np.maximum.reduceat(found, (counts.cumsum() - counts)[has_cut])
        best[block].ravel()[has_cut] = np.maximum(highest, 0)
        least_gain = cuts.tallies.tied_from(best[block]).ravel()
        tying = (found >= least_gain.repeat(counts)).nonzero()[0]
        cells.append(at[tying] + block.start * count)
        gains.append(found[tying])
    line, cut = np.divmod(np.concatenate(cells), count)
    node = cuts.nodes.starts.searchsorted(cut, side="right") - 1
    return Contenders(best, line, node, cut, np.concatenate(gains))


def _scored(cuts: Scan, block: slice) -> tuple[Integers, Floats, Integers]:
    """The cuts that could win on some lines laid end to end, their gains, and each node's number.

    A predictor is scored on the records that have it.
    """
    tallies, order = cuts.tallies, cuts.sorting.order[block]
    first, present = (cuts.nodes.starts + line_starts(order)).ravel(), cuts.present[block].ravel()
    at = _allowed(cuts, block)
    sums = list(cuts.left_sums(order))
    if tallies.criterion == "poisson" and len(at):
        at = _beside_events(at, sums[0].take(at, mode=UNCHECKED), at.searchsorted(first))
    counts = np.diff(at.searchsorted(first), append=len(at))
    left, divisor = at - (first - 1).repeat(counts), np.maximum(present, 1)
    totals = [each.take(first + divisor - 1) for each in sums]
    sums = [each.take(at, mode=UNCHECKED) for each in sums]
    rest = [total.repeat(counts) - each for total, each in zip(totals, sums, strict=True)]
    gains = purity(tallies, sums, left) + purity(tallies, rest, present.repeat(counts) - left)
    gains -= purity(tallies, totals, divisor).repeat(counts)
    return at, gains, counts


def _allowed(cuts: Scan, block: slice) -> Integers:
    """The cuts between different values that leave enough records on each side."""
    present, barred = cuts.present[block], cuts.min_leaf - 1
    # Each node has a run of barred cuts, then its allowed ones, and then the other barred ones.
    runs = np.full((*present.shape, 3), barred)
    runs[..., 1] = np.maximum(present - cuts.min_leaf - barred, 0)
    runs[..., 2] = cuts.nodes.sizes - barred - runs[..., 1]
    is_allowed = np.zeros(runs.shape, dtype=np.bool_)
    is_allowed[..., 1] = True
    allowed = is_allowed.repeat(runs.ravel())
    if (ranks := cuts.sorting.ranks_if_tied(block)) is not None:
        allowed &= rises(ranks)
    return allowed.nonzero()[0]


def _beside_events(at: Integers, events: Integers, node_starts: Integers) -> Integers:
    """Of each run of a node's cuts with the same events on their left, the first and the last.

    Along a run the gain is convex in the exposure, so no cut inside it is best.
    """
    breaks = np.ones(len(at) + 1, dtype=np.bool_)
    np.not_equal(events[1:], events[:-1], out=breaks[1:-1])
    breaks[node_starts] = True
    return at.compress(breaks[1:] | breaks[:-1])
