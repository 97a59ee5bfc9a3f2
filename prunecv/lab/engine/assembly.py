"""The levels that several trees grew together, into separate trees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prunecv.lab.engine import rules, splits
from prunecv.lab.engine.arrays import Flags, Floats, Integers
from prunecv.lab.engine.rules import Rules
from prunecv.lab.engine.sample import Sample
from prunecv.lab.engine.splits import Splits
from prunecv.lab.engine.tree import NONE, Tree
from prunecv.lab.engine.weakest_links import collapse_alphas

_FITS_32_BITS = ("left", "right", "parent", "depth", "feature", "records")


@dataclass(frozen=True, eq=False)
class Layer:
    """The nodes at one depth: the left children of the layer above, then its right children.

    The fields after `searched` number only the nodes that it flags.
    """

    records: Integers
    counts: Integers | Floats
    weight: Floats
    prediction: Floats
    risk: Floats
    searched: Flags
    splits: Splits | None = None
    fallback: Integers | None = None
    surrogates: Rules | None = None
    competitors: Rules | None = None


def assemble(layers: Sequence[Layer], sample: Sample, unseen_is_missing: bool) -> list[Tree]:
    columns, level_bytes = _node_columns(layers, sample), sample.level_bytes
    widths = [len(layer.records) for layer in layers]
    columns["depth"] = np.arange(len(layers)).repeat(widths)
    left, right, parent, tree = _links(columns["feature"], columns["depth"], widths)
    columns["alpha"] = _alphas(columns, left, right, parent, tree)

    order = tree.argsort(kind="stable")
    bounds = tree[order].searchsorted(np.arange(widths[0] + 1))
    number = np.full(len(order) + 1, NONE)  # The spare last entry maps NONE to itself.
    number[order] = np.arange(len(order)) - bounds[tree[order]]
    columns |= {"left": number[left], "right": number[right], "parent": number[parent]}
    columns |= {name: columns[name].astype(np.int32) for name in _FITS_32_BITS}
    columns = {name: column[order] for name, column in columns.items()}
    surrogates = _rules_by_tree(layers, "surrogates", order, bounds, level_bytes)
    competitors = _rules_by_tree(layers, "competitors", order, bounds, level_bytes)
    return [
        Tree(
            **{name: column[start:end] for name, column in columns.items()},
            surrogates=surrogates[at],
            competitors=competitors[at],
            unseen_is_missing=unseen_is_missing,
        )
        for at, (start, end) in enumerate(pairwise(bounds.tolist()))
    ]


def _rules_by_tree(
    layers: Sequence[Layer], name: str, order: Integers, bounds: Integers, level_bytes: int
) -> list[Rules]:
    """One kind of the layers' rules, for each tree. The nodes in `order` go tree after tree."""
    tables = [getattr(layer, name) or rules.no_rules(level_bytes) for layer in layers]
    if not any(tables):
        return tables[:1] * (len(bounds) - 1)
    shifts = np.cumsum([0] + [np.count_nonzero(layer.searched) for layer in layers[:-1]])
    searched = np.concatenate([layer.searched for layer in layers])
    table = rules.joined(tables, shifts.tolist()).renumbered(order.argsort()[searched])
    spans = pairwise(table.node.searchsorted(bounds).tolist())
    parts = [table.taken(slice(*span)) for span in spans]
    return [replace(it, node=it.node - root) for it, root in zip(parts, bounds[:-1], strict=True)]


def _node_columns(layers: Sequence[Layer], sample: Sample) -> dict[str, NDArray[Any]]:
    columns = {
        name: np.concatenate([getattr(layer, name) for layer in layers])
        for name in ("records", "counts", "weight", "prediction", "risk")
    }
    searched = np.concatenate([layer.searched for layer in layers])
    level_sets = (len(searched), sample.level_bytes)
    columns |= {
        "feature": np.full(len(searched), NONE),
        "threshold": np.full(len(searched), np.nan),
        "gain": np.zeros(len(searched)),
        "left_levels": np.zeros(level_sets, dtype=np.uint8),
        "seen_levels": np.zeros(level_sets, dtype=np.uint8),
    }
    if parts := [layer.splits for layer in layers if layer.splits]:
        every, at = splits.joined(parts), searched.nonzero()[0]
        columns["threshold"][at] = every.thresholds(sample)
        for name in ("feature", "gain", "left_levels", "seen_levels"):
            columns[name][at] = getattr(every, name)
    columns["fallback"] = np.zeros(len(searched), dtype=np.int8)
    if fallbacks := [layer.fallback for layer in layers if layer.fallback is not None]:
        columns["fallback"][searched] = np.concatenate(fallbacks)
    return columns


def _alphas(
    columns: dict[str, NDArray[Any]],
    left: Integers,
    right: Integers,
    parent: Integers,
    tree: Integers,
) -> Floats:
    is_split = left != NONE
    inner = is_split.nonzero()[0]
    risk = columns["risk"]
    # With shrunken rates, a split can add to the risk.
    gains = risk[inner] - risk[left[inner]] - risk[right[inner]]
    inner_parent = (is_split.cumsum() - 1)[parent[inner]]
    # A class's code says nothing about the size of rounding errors, as a mean does.
    mean = columns["prediction"][inner] * (not columns["counts"].size)
    alphas = np.zeros(len(left))
    alphas[inner] = collapse_alphas(
        inner_parent, columns["depth"][inner], tree[inner], gains, risk[inner], mean
    )
    return alphas


def _links(
    feature: Integers, depth: Integers, widths: Sequence[int]
) -> tuple[Integers, Integers, Integers, Integers]:
    """Each node's left child, right child, parent and tree."""
    left, right, parent = np.full((3, len(feature)), NONE)
    inner = (feature != NONE).nonzero()[0]
    # The nodes below the roots are two for each split: a layer's left children, then its right.
    first_split = depth[inner].searchsorted(np.arange(len(widths) + 1))
    rank = np.arange(widths[0], widths[0] + len(inner))
    for children, before in ((left, first_split), (right, first_split[1:])):
        children[inner] = rank + before[depth[inner]]
        parent[children[inner]] = inner
    tree = np.arange(len(feature))
    for start, end in pairwise(accumulate(widths)):
        tree[start:end] = tree[parent[start:end]]
    return left, right, parent, tree
