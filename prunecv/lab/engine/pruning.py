"""A tree's weakest-link sequence, and the subtrees in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from prunecv.lab.engine import rounding
from prunecv.lab.engine.arrays import Floats, Integers
from prunecv.lab.engine.tree import NONE, Tree, joined, joined_links


@dataclass(frozen=True, eq=False)
class PruningSequence:
    """A row for each subtree, from the root alone to the largest, whose α is 0.

    `alphas` has the smallest penalty at which each is optimal, in units of risk per leaf.
    """

    leaves: Integers
    alphas: Floats
    risks: Floats

    def __len__(self) -> int:
        return len(self.leaves)

    def rows_at(self, alphas: Floats) -> Integers:
        """The optimal subtree at each α. At a breakpoint the smaller tree wins."""
        return (-self.alphas).searchsorted(alphas * -(1 + rounding.RELATIVE))

    def rows_within(self, leaves: Integers) -> Integers:
        """For each size, the largest subtree with at most that many leaves."""
        return self.leaves.searchsorted(leaves, side="right") - 1


def sequence_of(tree: Tree) -> PruningSequence:
    return sequences_with_totals([tree], np.empty((0, tree.nodes)))[0][0]


def sequences_with_totals(
    trees: Sequence[Tree], values: Floats
) -> list[tuple[PruningSequence, Floats]]:
    """Each tree's sequence, and each line of `values` summed over the leaves of each of its rows.

    A line has a value for every node, tree after tree.
    """
    values = np.concatenate([joined(trees, "risk")[None], values])
    alphas, totals, bounds = _steps(trees, values)
    # Splits of equal α go together, so only the last of them makes a row.
    is_row = np.empty(len(alphas), dtype=np.bool_)
    np.not_equal(alphas[1:], alphas[:-1], out=is_row[:-1])
    is_row[bounds[1:] - 1] = True
    steps = is_row.nonzero()[0][::-1]
    leaves = bounds[bounds.searchsorted(steps, side="right")] - steps
    alphas, totals = alphas[steps], np.maximum(totals.take(steps, axis=1), 0)
    # Reversed, the steps go from the root alone, and the last tree's come first.
    ends = (-steps).searchsorted(-bounds, side="right").tolist()
    rows = [slice(start, end) for end, start in pairwise(ends)]
    return [(PruningSequence(leaves[at], alphas[at], totals[0, at]), totals[1:, at]) for at in rows]


def _steps(trees: Sequence[Tree], values: Floats) -> tuple[Floats, Floats, Integers]:
    """The α and the totals over the leaves at each step of pruning, and the bounds of each tree.

    A tree's first step is the whole of it, and each other cuts the weakest split that is left. So
    it has as many steps as leaves. The sums run from the largest tree up, so a small total never
    comes from cancelling large ones.
    """
    _, left, right = joined_links(trees)
    is_leaf, alpha = joined(trees, "left") == NONE, joined(trees, "alpha")
    leaves = np.array([tree.leaves for tree in trees])
    bounds = np.concatenate([[0], leaves.cumsum()])
    splits, tree = (~is_leaf).nonzero()[0], np.arange(len(trees)).repeat(leaves - 1)
    splits = splits[np.lexsort((alpha[splits], tree))]
    step = np.arange(1, len(splits) + 1) + tree
    alphas, totals = np.zeros(bounds[-1]), np.empty((len(values), bounds[-1]))
    alphas[step] = alpha[splits]
    own, on_left, on_right = (
        values.take(at, axis=1) for at in (splits, left[splits], right[splits])
    )
    totals[:, step] = own - on_left - on_right
    at_leaves = values.compress(is_leaf, axis=1)
    for start, end in pairwise(bounds.tolist()):
        np.add.reduce(at_leaves[:, start:end], axis=1, out=totals[:, start])
        totals[:, start:end] = np.add.accumulate(totals[:, start:end], axis=1)
    return alphas, totals, bounds


def prune(tree: Tree, alpha: float) -> Tree:
    """The smallest subtree that minimises risk + α × leaves. Its nodes are numbered afresh."""
    if not alpha >= 0:
        raise ValueError("α cannot be negative.")
    is_split = tree.alpha > alpha * (1 + rounding.RELATIVE)
    kept = is_split[tree.parent]
    kept[0] = True
    number = np.append(kept.cumsum() - 1, NONE).astype(np.int32)
    split_number = np.where(is_split, number[:-1], NONE)
    is_split = is_split[kept]
    return Tree(
        left=np.where(is_split, number[tree.left[kept]], NONE),
        right=np.where(is_split, number[tree.right[kept]], NONE),
        parent=number[tree.parent[kept]],
        depth=tree.depth[kept],
        feature=np.where(is_split, tree.feature[kept], NONE),
        threshold=np.where(is_split, tree.threshold[kept], np.nan),
        left_levels=tree.left_levels[kept] * is_split[:, None],
        seen_levels=tree.seen_levels[kept] * is_split[:, None],
        records=tree.records[kept],
        counts=tree.counts[kept],
        weight=tree.weight[kept],
        prediction=tree.prediction[kept],
        risk=tree.risk[kept],
        alpha=tree.alpha[kept] * is_split,
        gain=tree.gain[kept] * is_split,
        fallback=tree.fallback[kept] * is_split,
        surrogates=tree.surrogates.renumbered(split_number),
        competitors=tree.competitors.renumbered(split_number),
        unseen_is_missing=tree.unseen_is_missing,
    )


def prune_to_leaves(tree: Tree, leaves: int) -> Tree:
    """The largest subtree of the sequence with at most this many leaves."""
    if leaves < 1:
        raise ValueError("A tree has at least one leaf.")
    sequence = sequence_of(tree)
    return prune(tree, float(sequence.alphas[sequence.rows_within(np.array([leaves]))[0]]))
