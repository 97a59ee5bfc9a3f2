"""The threshold on each numeric predictor that best imitates a split, for many nodes at once.

Left of a cut, let S be the weight that the split sends left less that which it sends right. Over
all the records with the predictor, let that be T, of a weight W. Sending `x < threshold` left then
agrees in (W + 2S − T) / 2, and the reverse in the rest. The best cut has S at an extreme.
"""

from dataclasses import dataclass

import numpy as np

from prunecv.lab.engine.arrays import Flags, Integers
from prunecv.lab.engine.level import UNCHECKED, blocks, group, line_starts, rises, running_sum
from prunecv.lab.engine.scanning import Scan

# A surrogate must send this many records each way.
FEWEST = 2
# One running sum holds S in its high bits and the position in its low ones, so that a single
# maximum finds both the extreme and its first place. A node's weight must fit above them.
_PLACE_BITS = 21
_PLACES = 2**_PLACE_BITS - 1
LARGEST_WEIGHT = 2.0**39


@dataclass(frozen=True, eq=False)
class Votes:
    """Where each node's split sends its records, and what they weigh, in whole numbers.

    `side` and `signed` follow the level's positions: a weight is negative on the right, and 0 for
    a record that has no side. Each node's `lead` is their sum. Its `total` is their weight, and
    `voters` is how many have a side.
    """

    side: Integers
    signed: Integers
    lead: Integers
    total: Integers
    voters: Integers
    is_weighted: bool


def best_cuts(
    cuts: Scan, votes: Votes, chosen: Integers, positions: Integers
) -> tuple[Integers, Integers, Flags]:
    """For each numeric predictor and node: the weight that agrees, the cut, and if it is reversed.

    Only the `chosen` nodes are searched, and a cut is an index into their `positions`.
    """
    order, count = cuts.sorting.order, len(positions)
    starts = group(cuts.nodes.sizes[chosen]).starts

    def narrowed(lines: Integers) -> Integers:
        return lines if count == lines.shape[1] else lines.take(positions, axis=1, mode=UNCHECKED)

    weight = voters = (votes.voters - cuts.in_gaps(np.abs(votes.side)))[:, chosen]
    if votes.is_weighted:
        weight = (votes.total - cuts.in_gaps(np.abs(votes.signed)))[:, chosen]
    bounds, all_voters = _voters_at_ends(votes.voters[chosen], voters)
    line = (votes.signed << _PLACE_BITS) - 1
    leads = votes.lead[chosen] << _PLACE_BITS
    twice_places = np.arange(2, 2 * count + 2, 2)
    last = starts + np.maximum(cuts.present[:, chosen] - 1, 0)
    highest, lowest, whole = np.empty((3, *voters.shape), dtype=np.int64)
    has_cut = voters >= 2 * FEWEST
    for block in blocks(len(order), count):
        steps = line.take(narrowed(order[block]), mode=UNCHECKED)
        voting = (steps != -1).ravel().nonzero()[0]
        spans = voting.take((bounds[block] - block.start * all_voters).ravel(), mode="clip")
        steps[:, starts[1:]] -= leads[:-1]
        steps[1:, 0] -= leads[-1] - count
        sums = running_sum(steps)
        whole[block] = sums.take(last[block] + line_starts(sums))
        if (ranks := cuts.sorting.ranks_if_tied(block)) is None:
            places = twice_places
        else:
            fits = rises(narrowed(ranks))
            fits[-1] = True  # Never inside a span, it keeps every bound in range.
            at = fits.nonzero()[0]
            spans, sums = at.searchsorted(spans), sums.take(at, mode=UNCHECKED)
            places = twice_places.take(at - at // count * count, mode=UNCHECKED)
            has_cut[block] &= (spans[::2] < spans[1::2]).reshape(len(steps), -1)
        highest[block].ravel()[:] = np.maximum.reduceat(sums.ravel(), spans)[::2]
        sums += places  # The places now count upwards, so that the first is the least.
        lowest[block].ravel()[:] = np.minimum.reduceat(sums.ravel(), spans)[::2]

    total = (whole + _PLACES) >> _PLACE_BITS
    forward, forward_place = 2 * ((highest + _PLACES) >> _PLACE_BITS) - total, -highest & _PLACES
    reverse, reverse_place = total - 2 * (lowest >> _PLACE_BITS), lowest & _PLACES
    is_reversed = (reverse > forward) | ((reverse == forward) & (reverse_place < forward_place))
    agreeing = (weight + np.maximum(forward, reverse)) // 2 * has_cut
    return agreeing, np.where(is_reversed, reverse_place, forward_place) - 1, is_reversed


def _voters_at_ends(in_nodes: Integers, with_predictor: Integers) -> tuple[Integers, int]:
    """The two voters between which a node's cuts leave enough each way, and the voters in a line.

    Voters are numbered in each line's order, and on from one line to the next.
    """
    in_line = int(in_nodes.sum())
    first = group(in_nodes).starts + in_line * np.arange(len(with_predictor))[:, None]
    bounds = np.empty((*first.shape, 2), dtype=np.intp)
    bounds[..., 0] = first + (FEWEST - 1)
    bounds[..., 1] = first + np.maximum(with_predictor - FEWEST, FEWEST - 1)
    return bounds, in_line
