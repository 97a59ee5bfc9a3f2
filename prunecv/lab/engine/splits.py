"""The best split of every node of a level, over all the predictors, and its competitors."""

from dataclasses import dataclass, replace

import numpy as np

from prunecv.lab.engine import contenders, thresholds
from prunecv.lab.engine.arrays import Floats, Integers, LevelSets
from prunecv.lab.engine.contenders import Contenders
from prunecv.lab.engine.level import UNCHECKED
from prunecv.lab.engine.rules import Rules
from prunecv.lab.engine.sample import Sample
from prunecv.lab.engine.scanning import Scan
from prunecv.lab.engine.subsets import Subsets, best_subsets
from prunecv.lab.engine.thresholds import Scores
from prunecv.lab.engine.tree import NONE

MOST_COMPETITORS = 4

_EITHER_SIDE = np.array([[0], [1]])


@dataclass(frozen=True, eq=False)
class Splits:
    """Each node's test, as in a `Tree`. `feature` is `NONE` where no split lowers the impurity.

    In place of thresholds it has `around`: a line of the rows just below the cuts, and one of those
    just above.
    """

    feature: Integers
    around: Integers
    left_levels: LevelSets
    seen_levels: LevelSets
    gain: Floats

    def thresholds(self, sample: Sample) -> Floats:
        by_threshold = sample.numeric[self.feature] & (self.feature != NONE)
        found = thresholds.between(sample.x, self.around, self.feature)
        return np.where(by_threshold, found, np.nan)


@dataclass(frozen=True, eq=False)
class Search:
    """Every predictor's best split. `gains` has a line for each, and a column for each node.

    A predictor is scored on the records that have it, so its gaps count against it.
    """

    cuts: Scan
    numeric: Scores | Contenders
    subsets: dict[int, Subsets]
    gains: Floats


def joined(parts: list[Splits]) -> Splits:
    return Splits(
        np.concatenate([each.feature for each in parts]),
        np.concatenate([each.around for each in parts], axis=1),
        np.concatenate([each.left_levels for each in parts]),
        np.concatenate([each.seen_levels for each in parts]),
        np.concatenate([each.gain for each in parts]),
    )


def search(sample: Sample, cuts: Scan) -> Search:
    numeric = contenders.score(cuts) if contenders.are_needed(cuts) else thresholds.score(cuts)
    if not sample.codes:
        return Search(cuts, numeric, {}, numeric.best)
    subsets = {column: best_subsets(sample, column, cuts) for column in sample.codes}
    gains = np.empty((len(sample.levels), len(cuts.nodes.sizes)))
    gains[sample.numeric] = numeric.best
    for column, found in subsets.items():
        gains[column] = found.gain
    return Search(cuts, numeric, subsets, gains)


def best_splits(sample: Sample, found: Search) -> tuple[Splits, Integers]:
    """The splits, and the side that each record takes by its node's own test.

    Of equally good splits, the first predictor wins, and then its lowest threshold.
    """
    cuts, nodes = found.cuts, found.cuts.nodes
    count, best = len(nodes.sizes), np.maximum.reduce(found.gains)
    least_gain = cuts.tallies.tied_from(best)
    is_split = least_gain > 0.0
    feature = line = (found.gains >= least_gain).argmax(axis=0)
    by_threshold = is_split
    if found.subsets:
        by_threshold = sample.numeric[feature] & is_split
        line = sample.line_of[feature] * by_threshold
    if numeric := np.count_nonzero(by_threshold):
        around, side = _cut(found, line, least_gain)
        if numeric < count:
            side *= by_threshold.repeat(nodes.sizes)
    else:
        around, side = np.zeros((2, count), dtype=np.intp), np.zeros(len(cuts.rows), dtype=np.int8)
    if numeric < count:
        feature, best = np.where(is_split, feature, NONE), best * is_split

    left_levels = np.zeros((count, sample.level_bytes), dtype=np.uint8)
    seen_levels = left_levels.copy()
    for column, every_node in found.subsets.items():
        if not np.count_nonzero(won := feature == column):
            continue
        subsets, at = every_node.taken(won), nodes.positions_in(won)
        left_levels[won], seen_levels[won] = subsets.level_sets(sample.level_bytes)
        side[at] = subsets.sides(sample.codes[column].take(cuts.rows.take(at)))
    return Splits(feature, around, left_levels, seen_levels, best * cuts.tallies.unit), side


def _cut(found: Search, line: Integers, least_gain: Floats) -> tuple[Integers, Integers]:
    """The rows around each node's lowest cut that gains enough on its `line`, and the sides."""
    cuts, sizes = found.cuts, found.cuts.nodes.sizes
    cells = (line * len(cuts.rows)).repeat(sizes)
    cells += cuts.positions
    order = cuts.sorting.order.take(cells, mode=UNCHECKED)
    if isinstance(found.numeric, Contenders):
        cut = found.numeric.lowest_cuts(line, least_gain)
    else:
        cut = found.numeric.lowest_cuts(line, cells, order, least_gain)
    in_order = (cuts.positions <= cut.repeat(sizes)).view(np.int8)
    in_order += in_order - 1
    if cuts.sorting.gaps:
        in_order *= cuts.left <= cuts.present_on(line).repeat(sizes)
    side = np.empty(len(order), dtype=np.int8)
    side[order] = in_order
    return cuts.rows.take(order.take(cut + _EITHER_SIDE)), side


def competitors(sample: Sample, found: Search, splits: Splits) -> Rules:
    """The best splits on the predictors that came next."""
    node = np.arange(len(splits.feature))
    rest = replace(found, gains=found.gains.copy())
    ranked = [splits]
    for _ in range(min(MOST_COMPETITORS, len(sample.levels) - 1)):
        rest.gains[ranked[-1].feature, node] = 0
        ranked.append(best_splits(sample, rest)[0])
    every = joined(ranked)
    # The entries after the nodes' own splits, by node and then by rank.
    entries = np.arange(len(node), len(every.feature)).reshape(-1, len(node)).T.ravel()
    nodes = np.tile(node, len(ranked))
    tests = (every.feature, every.thresholds(sample), every.left_levels, every.seen_levels)
    table = Rules(nodes, *tests, nodes < 0, every.gain, np.zeros(len(nodes)))
    return table.taken(entries[every.feature[entries] != NONE])
