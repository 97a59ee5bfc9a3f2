"""Surrogate splits: the tests on other predictors that best imitate each node's split.

They are chosen as rpart's are by default. Only records that the split itself can place are
counted, one that lacks the surrogate's predictor counts against it, and a surrogate must do
better than sending every record with the majority.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from prunecv.lab.engine import thresholds
from prunecv.lab.engine.arrays import Flags, Floats, Integers
from prunecv.lab.engine.imitation import FEWEST, LARGEST_WEIGHT, Votes, best_cuts
from prunecv.lab.engine.level import UNCHECKED, group
from prunecv.lab.engine.rules import LEFT, RIGHT, Rules, packed
from prunecv.lab.engine.sample import Sample
from prunecv.lab.engine.scanning import Scan

MOST_SURROGATES = 5

_LEAST_ADJUSTED = 1e-10


def count_votes(sample: Sample, cuts: Scan, side: Integers) -> Votes:
    """The votes of a level, from the `side` that each record takes by its node's own test."""
    nodes, signed = cuts.nodes, side.astype(np.int64)
    total = voters = np.add.reduceat(np.abs(signed), nodes.starts)
    if sample.weights is not None:
        weights = sample.weights.take(cuts.rows)
        # A power of two keeps whole weights exact.
        scale = np.ldexp(LARGEST_WEIGHT, -np.frexp(np.add.reduceat(weights, nodes.starts))[1])
        signed *= np.maximum(weights * scale.repeat(nodes.sizes), 1).astype(np.int64)
        total = np.add.reduceat(np.abs(signed), nodes.starts)
    lead = np.add.reduceat(signed, nodes.starts)
    return Votes(side, signed, lead, total, voters, sample.weights is not None)


def leaning(sample: Sample, cuts: Scan, votes: Votes, lead: Integers, chosen: Integers) -> Integers:
    """The side that each of the `chosen` nodes leans to, by the sign of its `lead`.

    In a tie that is the side with the higher mean response, as in rpart.
    """
    side: Integers = np.sign(lead)
    is_tied = np.zeros(len(votes.lead), dtype=np.bool_)
    is_tied[chosen] = side == 0
    at = cuts.nodes.positions_in(is_tied)
    if not len(at):
        return side
    starts, signed = group(cuts.nodes.sizes[is_tied]).starts, votes.signed.take(at)
    on_sides, values = np.array([signed > 0, signed < 0]), sample.values[:2, cuts.rows.take(at)]

    def by_side(amounts: NDArray[Any]) -> NDArray[Any]:
        return np.add.reduceat(amounts * on_sides, starts, axis=1)

    if sample.exposure is None:
        sums, sizes = by_side(values[0] * np.abs(signed)), by_side(np.abs(signed))
    else:
        sums, sizes = by_side(values[0]), by_side(values[1])
    side[side == 0] = np.where(sums[0] * sizes[1] < sums[1] * sizes[0], RIGHT, LEFT)
    return side


def find(sample: Sample, cuts: Scan, feature: Integers, votes: Votes, wanted: Flags) -> Rules:
    """The surrogates of the `wanted` nodes, each of which splits on its `feature`."""
    chosen, positions = wanted.nonzero()[0], cuts.nodes.positions_in(wanted)
    agreeing = np.zeros((len(sample.levels), len(chosen)), dtype=np.int64)
    agreeing[sample.numeric], cut, is_reversed = best_cuts(cuts, votes, chosen, positions)
    subsets = {}
    if sample.codes:
        rows = cuts.rows.take(positions, mode=UNCHECKED)
        weight = np.abs(votes.signed.take(positions)) if votes.is_weighted else None
        # A group for each side, and for none, in each node.
        groups = np.arange(1, 3 * len(chosen), 3).repeat(cuts.nodes.sizes[chosen])
        groups += votes.side.take(positions, mode=UNCHECKED)
    for column, codes in sample.codes.items():
        counts, weights = _by_level(
            groups, len(chosen), codes.take(rows, mode=UNCHECKED), sample.levels[column], weight
        )
        lead = (weights[1] - weights[0]).sum(axis=1).astype(np.int64)
        tied_left = leaning(sample, cuts, votes, lead, chosen) == LEFT
        agreeing[column], *subsets[column] = _best_levels(counts, weights, tied_left)
    agreeing[feature[chosen], np.arange(len(chosen))] = 0

    total = votes.total[chosen]
    majority = (total + np.abs(votes.lead[chosen])) // 2
    ranked = (-agreeing).argsort(axis=0, kind="stable")[:MOST_SURROGATES].T
    best = np.take_along_axis(agreeing.T, ranked, axis=1)
    adjusted = (best - majority[:, None]) / (total - majority)[:, None]
    kept = adjusted > _LEAST_ADJUSTED
    node, columns = kept.nonzero()[0], ranked[kept]

    threshold, reverses = np.full(len(node), np.nan), np.zeros(len(node), dtype=np.bool_)
    at = sample.numeric[columns].nonzero()[0]
    line = sample.line_of[columns[at]]
    position = positions[cut[line, node[at]]]
    around = cuts.rows[cuts.sorting.order[line, [position, position + 1]]]
    threshold[at] = thresholds.between(sample.x, around, columns[at])
    reverses[at] = is_reversed[line, node[at]]
    left, seen = np.zeros((2, len(node), sample.level_bytes), dtype=np.uint8)
    for column, found in subsets.items():
        at = (columns == column).nonzero()[0]
        left[at], seen[at] = [packed(each[node[at]], sample.level_bytes) for each in found]
    agreement = best[kept] / total[node]
    return Rules(chosen[node], columns, threshold, left, seen, reverses, agreement, adjusted[kept])


def _by_level(
    groups: Integers, nodes: int, codes: Integers, levels: int, weight: Integers | None
) -> tuple[Integers, Integers | Floats]:
    """The records and weight of each node and level: first on the right, and then on the left."""
    cells = groups * (levels + 1)
    cells += codes

    def totals(amounts: Integers | None) -> NDArray[Any]:
        table = np.bincount(cells, amounts, nodes * 3 * (levels + 1)).reshape(nodes, 3, -1)
        return table.swapaxes(0, 1)[::2, :, :levels]

    counts = totals(None)
    return counts, counts if weight is None else totals(weight)


def _best_levels(
    counts: Integers, weights: Integers | Floats, tied_left: Flags
) -> tuple[Integers, Flags, Flags]:
    """For one category and each node: the weight that agrees, the left levels and those seen.

    Each level goes the way that most of it does, and a tied one the way that most of the node does.
    """
    lead = weights[1] - weights[0]
    seen = counts[0] + counts[1] > 0
    left = np.where(lead, lead > 0, tied_left[:, None]) & seen
    agreeing = weights.max(axis=0).sum(axis=1).astype(np.int64)
    # rpart applies its least count to the records that agree and to those that do not.
    right = np.where(left, counts[1], counts[0]).sum(axis=1)
    wrong = counts.sum(axis=(0, 2)) - right
    return agreeing * (np.minimum(right, wrong) >= FEWEST), left, seen
