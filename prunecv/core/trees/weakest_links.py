"""The α at which weakest-link pruning collapses each node, found in one pass from the leaves up.

A split's gain is the risk it removes, so g(t) is the mean gain of the splits left in t's branch
when t goes. Those are the splits that would outlast t. Each node therefore absorbs the strongest
groups of splits below it for as long as they raise its mean, and the rest are cut before it.
"""

from heapq import heappop, heappush

import numpy as np

from prunecv.core.trees import rounding
from prunecv.core.trees.arrays import Floats, Integers
from prunecv.core.trees.tree import NONE

# Splits that are cut together: minus their mean gain (for the heap), their gain and their number.
_Group = tuple[float, float, int]


def collapse_alphas(
    left: Integers, right: Integers, risk: Floats, mean: Floats, tree: Integers
) -> Floats:
    """The nodes may be of several trees, as `tree` says. Parents come before their children."""
    inner = (left != NONE).nonzero()[0]
    gains = np.maximum(risk[inner] - risk[left[inner]] - risk[right[inner]], 0)
    # Only inner nodes are numbered here, and one spare number stands for every leaf.
    number = np.full(len(left), len(inner))
    number[inner] = np.arange(len(inner))
    lefts, rights = number[left[inner]].tolist(), number[right[inner]].tolist()
    alphas = _own_alphas(lefts, rights, gains.tolist())
    _cap_by_ancestors(alphas, lefts, rights)
    found = np.array(alphas[:-1])
    collapse = np.zeros(len(left))
    collapse[inner] = _join_ties(
        found, rounding.slack(found, risk[inner], mean[inner]), tree[inner]
    )
    return collapse


def _own_alphas(lefts: list[int], rights: list[int], gains: list[float]) -> list[float]:
    """The α at which each node would collapse if its ancestors never did."""
    alphas = [0.0] * (len(gains) + 1)
    below: dict[int, list[_Group]] = {}
    for node in reversed(range(len(gains))):
        groups, others = below.pop(lefts[node], []), below.pop(rights[node], [])
        if len(groups) < len(others):
            groups, others = others, groups
        for group in others:
            heappush(groups, group)
        gain, splits = gains[node], 1
        while groups and -groups[0][0] * splits > gain:
            _, more_gain, more_splits = heappop(groups)
            gain += more_gain
            splits += more_splits
        alphas[node] = alpha = gain / splits
        heappush(groups, (-alpha, gain, splits))
        below[node] = groups
    return alphas


def _cap_by_ancestors(alphas: list[float], lefts: list[int], rights: list[int]) -> None:
    for alpha, left, right in zip(alphas, lefts, rights, strict=False):
        if alphas[left] > alpha:
            alphas[left] = alpha
        if alphas[right] > alpha:
            alphas[right] = alpha


def _join_ties(alphas: Floats, slack: Floats, tree: Integers) -> Floats:
    """Gives one value to those αs of a tree that differ only by rounding."""
    order = np.lexsort((alphas, tree))
    rising, slack, tree = alphas[order], slack[order], tree[order]
    starts = np.ones(len(order), dtype=np.bool_)
    starts[1:] = (np.diff(rising) > np.maximum(slack[1:], slack[:-1])) | (tree[1:] != tree[:-1])
    values = np.where(rising > slack, rising, 0)[starts]
    joined = np.empty_like(alphas)
    joined[order] = values[starts.cumsum() - 1]
    return joined
