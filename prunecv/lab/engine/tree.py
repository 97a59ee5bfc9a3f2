"""A tree as arrays with an entry for each node, and the way records travel down it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prunecv.lab.engine import rules
from prunecv.lab.engine.arrays import Flags, Floats, Integers, LevelSets
from prunecv.lab.engine.rules import LEFT, NEITHER, Rules

NONE = -1


@dataclass(frozen=True, eq=False)
class Tree:
    """A fitted tree, as arrays with an entry for each node.

    Node 0 is the root, and a parent comes before its children. `NONE` marks an absent link.

    A numeric split sends `x < threshold` left. A category split has a NaN threshold, and
    `categories` lists its sides. `gain` is the impurity that the split removes.

    `prediction` is a mean, a rate or a class's code. `counts` has a column for each class, or one
    for a Poisson tree's events, and `weight` is the total weight, or a Poisson tree's exposure.
    `risk` is the node's loss as a leaf. `alpha` is the smallest penalty at which the node is no
    longer split: 0 at a leaf, and never more than its parent's.

    `fallback` is the side that most of the records with the split's predictor took, or in a tie
    the side with the higher mean. `unseen_is_missing` is `Controls.surrogates`.
    """

    left: Integers
    right: Integers
    parent: Integers
    depth: Integers
    feature: Integers
    threshold: Floats
    left_levels: LevelSets
    seen_levels: LevelSets
    records: Integers
    counts: Integers | Floats
    weight: Floats
    prediction: Floats
    risk: Floats
    alpha: Floats
    gain: Floats
    fallback: Integers
    surrogates: Rules
    competitors: Rules
    unseen_is_missing: bool

    @property
    def nodes(self) -> int:
        return len(self.left)

    @property
    def leaves(self) -> int:
        return (self.nodes + 1) // 2

    @property
    def is_leaf(self) -> Flags:
        return self.left < 0

    def categories(self, node: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The codes that training records took left and right here; none at a numeric split."""
        return rules.codes_by_side(self.left_levels[node], self.seen_levels[node])

    def importance(self, predictors: int) -> Floats:
        """Each predictor's share of the impurity that the splits remove, as in rpart.

        A surrogate is credited with its split's gain times its adjusted agreement.
        """
        inner, stand_ins = ~self.is_leaf, self.surrogates
        credit = np.zeros(predictors)
        np.add.at(credit, self.feature[inner], self.gain[inner])
        np.add.at(credit, stand_ins.feature, self.gain[stand_ins.node] * stand_ins.adjusted)
        return credit / (credit.sum() or 1)


def joined(trees: Sequence[Tree], name: str) -> NDArray[Any]:
    """One field of several trees, end to end."""
    return np.concatenate([getattr(tree, name) for tree in trees])


def joined_links(trees: Sequence[Tree]) -> tuple[Integers, Integers, Integers]:
    """The roots and the left and right children, numbered on from one tree to the next.

    A leaf's children are numbers in range, and mean nothing.
    """
    sizes = np.array([tree.nodes for tree in trees])
    roots = sizes.cumsum() - sizes
    shifts = roots.repeat(sizes)
    return roots, joined(trees, "left") + shifts, joined(trees, "right") + shifts


def descend(
    trees: Sequence[Tree], x: Floats, tree_of_row: Integers, *, validating: bool = True
) -> Iterator[tuple[Integers, Integers]]:
    """At each depth, the rows that get so far and their nodes. Each row goes down its own tree.

    A row that lacks a split's predictor goes by the surrogates. If none can tell, it does as in
    rpart: when `validating` it takes the `fallback`, and otherwise the child with more records,
    stopping if they are equal.

    Nodes are numbered on from one tree to the next, so that one pass serves all the trees.
    """
    roots, left, right = joined_links(trees)
    threshold, left_levels = joined(trees, "threshold"), joined(trees, "left_levels")
    feature, cells = joined(trees, "feature").astype(np.intp), x.ravel()
    seen_levels = joined(trees, "seen_levels") if trees[0].unseen_is_missing else None
    is_split, child = feature != NONE, np.array([right, left]).T.ravel()

    @cache
    def for_gaps() -> tuple[Rules, Integers]:
        surrogates = rules.joined([tree.surrogates for tree in trees], roots.tolist())
        records = joined(trees, "records")
        larger = np.sign(records[left] - records[right])
        return surrogates, joined(trees, "fallback") if validating else larger

    rows: Integers = np.arange(len(x))
    nodes = roots[tree_of_row]
    while len(rows):
        yield rows, nodes
        moving = is_split[nodes].nonzero()[0]
        rows, nodes = rows[moving], nodes[moving]
        values = cells[rows * x.shape[1] + feature[nodes]]
        side = rules.sides(values, threshold, left_levels, seen_levels, nodes)
        if np.count_nonzero(side) < len(side):
            surrogates, last_resort = for_gaps()
            lacking = (side == NEITHER).nonzero()[0]
            placed = rules.by_surrogates(surrogates, x, rows[lacking], nodes[lacking])
            side[lacking] = np.where(placed, placed, last_resort[nodes[lacking]])
            rows, nodes, side = (each[side != NEITHER] for each in (rows, nodes, side))
        nodes = child[nodes + nodes + (side == LEFT)]


def ends_of(
    trees: Sequence[Tree], x: Floats, tree_of_row: Integers, *, validating: bool = True
) -> Integers:
    """The last node that each row reaches, numbered as in `descend`."""
    reached = np.zeros(len(x), dtype=np.intp)
    for rows, nodes in descend(trees, x, tree_of_row, validating=validating):
        reached[rows] = nodes
    return reached


def node_of(tree: Tree, x: Floats) -> Integers:
    """The node that predicts each row of `x`: a leaf, unless its gaps leave it no way down."""
    return ends_of([tree], x, np.zeros(len(x), dtype=np.intp), validating=False)


def predict(tree: Tree, x: Floats) -> Floats:
    return tree.prediction[node_of(tree, x)]
