"""K-fold cross-validation of a pruning sequence, regrowing and pruning inside each fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from prunecv.lab.engine import pruning
from prunecv.lab.engine.arrays import Floats, Integers, Progress, silently
from prunecv.lab.engine.growing import grow_each
from prunecv.lab.engine.pruning import PruningSequence
from prunecv.lab.engine.sample import Controls, Sample
from prunecv.lab.engine.tree import Tree, descend, joined

# How a row of the sequence finds its counterpart in a fold: by the row's test α times the fold's
# share of the weight, by that α as it is, or as the largest subtree with no more leaves.
Matching = Literal["alpha", "unscaled-alpha", "leaves"]

# A small sample's depths are scored together, up to about this many losses.
_LOSSES_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False)
class Fold:
    """The tree grown without one fold, and its losses on the `held_out` records of that fold.

    `own_losses` follows the fold's own `sequence`. `rows` has the row of that sequence which
    stands for each row of the main one, and so `losses` and `leaves` follow the main sequence.
    `weight` is the held-out records' total weight, which is their number if they have none.
    """

    tree: Tree
    sequence: PruningSequence
    held_out: int
    weight: float
    own_losses: Floats
    rows: Integers

    @property
    def losses(self) -> Floats:
        return self.own_losses[self.rows]

    @property
    def leaves(self) -> Integers:
        return self.sequence.leaves[self.rows]

    def subtree(self, row: int) -> Tree:
        """The tree that this fold scored for a row of the main sequence."""
        return pruning.prune(self.tree, float(self.sequence.alphas[self.rows[row]]))


@dataclass(frozen=True, eq=False)
class Validation:
    """The tree grown from all the records, with held-out totals for each row of its sequence."""

    tree: Tree
    sequence: PruningSequence
    folds: tuple[Fold, ...]
    losses: Floats
    squared_losses: Floats

    @property
    def records(self) -> int:
        return int(self.tree.records[0])

    @property
    def weight(self) -> float:
        return sum(fold.weight for fold in self.folds)

    def subtree(self, row: int) -> Tree:
        return pruning.prune(self.tree, float(self.sequence.alphas[row]))


def scoring_alphas(sequence: PruningSequence) -> Floats:
    """Each row's test α: the geometric mean of its range's ends, and infinity for the root."""
    return np.concatenate([[np.inf], np.sqrt(sequence.alphas[1:] * sequence.alphas[:-1])])


def cross_validate(
    sample: Sample,
    controls: Controls,
    fold_of: Integers,
    matching: Matching = "alpha",
    progress: Progress = silently,
    *,
    explained: bool = False,
) -> Validation:
    """Grows the trees, and scores their subtrees on the held-out folds.

    `fold_of` has each record's fold, from 0 to K − 1. If `explained`, the main tree has its
    competitors and surrogates even when the sample has no gaps.
    """
    sizes = fold_sizes(fold_of)
    # No record is in fold −1, so the first tree is grown from them all.
    members = fold_of != np.arange(-1, len(sizes))[:, None]
    explained |= controls.surrogates
    trees = grow_each(sample, controls, members, progress, explain_first=explained)
    tree, *fold_trees = trees
    node_losses = np.concatenate(
        [np.zeros((2, tree.nodes)), _held_out_losses(fold_trees, sample, fold_of)], axis=1
    )
    (sequence, _), *of_folds = pruning.sequences_with_totals(trees, node_losses)
    alphas = scoring_alphas(sequence)
    folds = []
    totals = np.zeros((2, len(sequence)))
    weights = np.bincount(fold_of, sample.case_weights).tolist()
    whole = sum(weights)
    for grown, size, weight, found in zip(fold_trees, sizes, weights, of_folds, strict=True):
        own, own_totals = found
        share = (whole - weight) / whole if matching == "alpha" else 1
        by_leaves = matching == "leaves"
        rows = own.rows_within(sequence.leaves) if by_leaves else own.rows_at(alphas * share)
        folds.append(Fold(grown, own, size, weight, own_totals[0], rows))
        totals += own_totals.take(rows, axis=1)
    return Validation(tree, sequence, tuple(folds), losses=totals[0], squared_losses=totals[1])


def fold_sizes(fold_of: Integers) -> list[int]:
    sizes: list[int] = np.bincount(fold_of).tolist()
    if len(sizes) < 2 or not all(sizes):
        raise ValueError("Cross-validation needs two or more folds, none of them empty.")
    return sizes


def _held_out_losses(trees: Sequence[Tree], sample: Sample, fold_of: Integers) -> Floats:
    """Two lines, tree after tree: the fold's loss at each node as a leaf, and the squared loss."""
    prediction = joined(trees, "prediction")
    totals = np.zeros((2, len(prediction)))
    depths = descend(trees, sample.x, fold_of)
    while some := list(islice(depths, _LOSSES_AT_ONCE // sample.records + 1)):
        rows, nodes = map(np.concatenate, zip(*some, strict=True))
        losses = sample.losses(rows, prediction[nodes])
        weighted = losses if sample.weights is None else losses * sample.weights[rows]
        np.add.at(totals[0], nodes, weighted)
        np.add.at(totals[1], nodes, weighted * losses)
    return totals
