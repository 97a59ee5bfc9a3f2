"""The best subset of a category's levels, for every node of a level at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from prunecv.lab.engine import rounding
from prunecv.lab.engine.arrays import Flags, Floats, Integers, LevelSets
from prunecv.lab.engine.impurity import Tallies, purity, scorer
from prunecv.lab.engine.level import UNCHECKED, blocks
from prunecv.lab.engine.rules import LEFT, RIGHT, packed
from prunecv.lab.engine.sample import Sample
from prunecv.lab.engine.scanning import Scan

# From some nodes, and the records and sums left of their cuts, to the gains of those cuts.
_Score = Callable[[Integers, Integers, Sequence[Integers]], Floats]


@dataclass(frozen=True, eq=False)
class Subsets:
    """Each node's best split of one predictor.

    `records` counts each level in each node, and `subset` flags the levels on one of the sides.
    """

    gain: Floats
    sizes: Integers
    records: Integers
    subset: Flags

    def taken(self, nodes: Flags) -> "Subsets":
        return Subsets(self.gain[nodes], self.sizes[nodes], self.records[nodes], self.subset[nodes])

    @cached_property
    def left(self) -> Flags:
        """The side with the node's first level is the left one, however the search found it."""
        seen = self.records > 0
        has_first = self.subset[np.arange(len(seen)), seen.argmax(axis=1)]
        left: Flags = (self.subset == has_first[:, None]) & seen
        return left

    def level_sets(self, width: int) -> tuple[LevelSets, LevelSets]:
        """The levels that go left and those seen, as in a `Tree`."""
        is_larger = 2 * (self.records * self.left).sum(axis=1) >= self.sizes
        left_levels, seen_levels = packed(self.left, width), packed(self.records > 0, width)
        left_levels[is_larger] |= ~seen_levels[is_larger]
        return left_levels, seen_levels

    def sides(self, codes: Integers) -> Integers:
        """The side of each record, from the codes of them all. A gap has none."""
        table = np.zeros((len(self.sizes), self.subset.shape[1] + 1), dtype=np.int8)
        table[:, :-1] = np.where(self.left, LEFT, RIGHT)
        return table.take(_cells(self.sizes, codes, self.subset.shape[1]), mode=UNCHECKED)


def _cells(sizes: Integers, codes: Integers, levels: int) -> Integers:
    """Each record's cell in a table with a row for each node, of its levels and then its gaps."""
    cells = np.arange(0, len(sizes) * (levels + 1), levels + 1).repeat(sizes)
    cells += codes
    return cells


def best_subsets(sample: Sample, column: int, cuts: Scan) -> Subsets:
    """Each node's best split of one categorical predictor, among the records that have it."""
    nodes, tallies, levels = cuts.nodes, cuts.tallies, sample.levels[column]
    cells = _cells(nodes.sizes, sample.codes[column].take(cuts.rows, mode=UNCHECKED), levels)
    records = np.bincount(cells, minlength=len(nodes.sizes) * (levels + 1)).reshape(-1, levels + 1)
    sums = np.zeros((len(tallies.lines), *records.shape), dtype=np.int64)
    for total, line in zip(sums, tallies.lines, strict=True):
        np.add.at(total.ravel(), cells, line.astype(np.int64, copy=False))
    records, sums = records[:, :levels], sums[:, :, :levels]
    is_plain = not (tallies.has_mass or sample.gappy[column])
    score = partial(_gains, cuts, records.sum(axis=1), None if is_plain else sums.sum(axis=2))
    search = _in_order_of_mean if len(sums) - tallies.has_mass == 1 else _among_all_subsets
    gain, subset = search(records, sums, tallies, score)
    return Subsets(gain, nodes.sizes, records, subset)


def _gains(
    cuts: Scan,
    present: Integers,
    totals: Integers | None,
    node: Integers,
    left: Integers,
    sums: Sequence[Integers],
) -> Floats:
    """The gains of some cuts. The `totals` of the records are needed with masses or gaps."""
    tallies, right = cuts.tallies, present[node] - left
    if totals is None:
        return np.maximum(scorer(tallies, lambda: node, left, right, cuts.inverse)(sums), 0)
    whole = list(totals[:, node])
    rest = [total - each for total, each in zip(whole, sums, strict=True)]
    with np.errstate(all="ignore"):
        gains = purity(tallies, sums, left) + purity(tallies, rest, right)
        gains -= purity(tallies, whole, present[node])
    return np.where(np.minimum(left, right) >= cuts.min_leaf, np.maximum(gains, 0), 0)


def _in_order_of_mean(
    records: Integers, sums: Integers, tallies: Tallies, score: _Score
) -> tuple[Floats, Flags]:
    """Each node's best gain and subset, by sorting.

    For a number, a rate or two classes, the best subset is a run of the levels in order of mean.
    """
    node = np.arange(len(records))[:, None]
    order = _by_mean(records, sums, tallies)
    left = records[node, order].cumsum(axis=1)
    gains = score(node, left, [line[node, order].cumsum(axis=1) for line in sums])
    gain, cut = _first_best(gains, tallies)
    subset = np.empty(records.shape, dtype=np.bool_)
    subset[node, order] = np.arange(records.shape[1]) <= cut[:, None]
    return gain, subset


def _by_mean(records: Integers, sums: Integers, tallies: Tallies) -> Integers:
    """Each node's levels, lowest mean first. Means that differ only by rounding go by code."""
    means = sums[0] / np.maximum(sums[-1] if tallies.has_mass else records, 1)
    order = means.argsort(axis=1)
    node = np.arange(len(records))[:, None]
    if tallies.has_mass:
        margin = rounding.RELATIVE * np.abs(means).max(axis=1)
    else:
        spread = np.sqrt(tallies.impurity / np.maximum(records.sum(axis=1), 1))
        margin = rounding.slack(np.ones_like(spread), spread, tallies.mean)
    ranks: Integers = np.zeros_like(order)
    ranks[node, order[:, 1:]] = (np.diff(means[node, order]) > margin[:, None]).cumsum(axis=1)
    if tallies.criterion == "poisson":
        ranks = -ranks  # rpart takes rates from the highest, which matters where levels tie.
    return ranks.argsort(axis=1, kind="stable")


def _among_all_subsets(
    records: Integers, sums: Integers, tallies: Tallies, score: _Score
) -> tuple[Floats, Flags]:
    """Each node's best gain and subset, by trying all.

    Small nodes have few of the levels, so nodes are searched with others that have as many.
    """
    gain, subset = np.zeros(len(records)), np.zeros(records.shape, dtype=np.bool_)
    seen = np.count_nonzero(records, axis=1)
    for levels in np.unique(seen[seen > 1]).tolist():
        alike = (seen == levels).nonzero()[0]
        for block in blocks(len(alike), 2 ** (levels - 1)):
            chosen = alike[block]
            node, codes = chosen[:, None], records[chosen].nonzero()[1].reshape(-1, levels)
            left = _subset_sums(records[node, codes])
            gains = score(node, left, [_subset_sums(line[node, codes]) for line in sums])
            part = replace(tallies, impurity=tallies.impurity[chosen])
            gain[chosen], best = _first_best(gains, part)
            subset[node, codes] = best[:, None] >> np.arange(levels) & 1
    return gain, subset


def _subset_sums(values: Integers) -> Integers:
    """The sums over every subset of the levels.

    Column s sums the levels whose bits s has. The last level stays out: sides are symmetric.
    """
    count, levels = values.shape
    sums = np.zeros((count, 2 ** (levels - 1)), dtype=np.int64)
    for level in range(levels - 1):
        known = 2**level
        np.add(sums[:, :known], values[:, level, None], out=sums[:, known : 2 * known])
    return sums


def _first_best(gains: Floats, tallies: Tallies) -> tuple[Floats, Integers]:
    best = gains.max(axis=1)
    return best, (gains >= tallies.tied_from(best)[:, None]).argmax(axis=1)
