"""Recursive binary splitting, done a level at a time and for several trees together."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from prunecv.lab.engine import level, rules, surrogates
from prunecv.lab.engine.arrays import Flags, Integers, Progress, silently
from prunecv.lab.engine.assembly import Layer, assemble
from prunecv.lab.engine.impurity import tally
from prunecv.lab.engine.level import UNCHECKED, Nodes, Sorting
from prunecv.lab.engine.rules import LEFT, NEITHER, RIGHT, Rules
from prunecv.lab.engine.sample import Controls, Sample
from prunecv.lab.engine.scanning import Scan, scan
from prunecv.lab.engine.splits import Splits, best_splits, competitors, search
from prunecv.lab.engine.summary import prior_exposure, summarise
from prunecv.lab.engine.tree import NONE, Tree

# Small trees share their numpy calls, up to about this many records in all.
_BATCH_RECORDS = 131_072
_SIDES = np.array([[LEFT], [RIGHT]], dtype=np.int8)


def grow(sample: Sample, controls: Controls) -> Tree:
    members = np.ones((1, sample.records), dtype=np.bool_)
    return grow_each(sample, controls, members, explain_first=controls.surrogates)[0]


def grow_each(
    sample: Sample,
    controls: Controls,
    members: Flags,
    progress: Progress = silently,
    *,
    explain_first: bool = False,
) -> list[Tree]:
    """A tree for each line of `members`, grown from the records that the line flags.

    A tree that is explained has competitors and surrogates at every split. The others have only
    the surrogates that a record of this sample could need.
    """
    if controls.criterion not in sample.criteria:
        raise ValueError(
            "SSR is for regression, Poisson for exposures, and Gini and entropy for classes."
        )
    if not members.any(axis=1).all():
        raise ValueError("Every tree needs at least one record.")
    sample = replace(sample, x=np.ascontiguousarray(sample.x))
    if sample.gappy.any():
        controls = replace(controls, surrogates=True)
    whole = level.sort_columns(sample.x.T[sample.numeric])
    step = max(1, _BATCH_RECORDS // sample.records)
    bounds = sorted({0, *range(explain_first, len(members), step), len(members)})
    trees: list[Tree] = []
    for start, end in pairwise(bounds):
        layers = _layers(sample, controls, whole, members[start:end], explain_first and not start)
        trees += assemble(list(layers), sample, controls.surrogates)
        progress(len(trees) / len(members))
    return trees


def _layers(
    sample: Sample, controls: Controls, whole: Sorting, members: Flags, explained: bool
) -> Iterator[Layer]:
    nodes, rows = level.group(members.sum(axis=1)), members.nonzero()[1]
    sorting = level.at_roots(whole, members)
    sources: Integers = np.arange(len(rows))
    lefts = len(sources)
    values = sample.values.take(rows, axis=1)
    prior = np.empty(0) if sample.exposure is None else prior_exposure(values, nodes)
    smallest = max(controls.min_split, 2 * controls.min_leaf)
    for depth in range(controls.max_depth + 1):
        summary = summarise(sample, nodes, values, prior)
        searched = summary.mixed & (nodes.sizes >= smallest)
        if depth == controls.max_depth:
            searched.fill(False)
        leaves = (nodes.sizes, summary.counts, summary.weight, summary.prediction, summary.risk)
        chosen = searched.nonzero()[0]
        if not len(chosen):
            yield Layer(*leaves, searched)
            return
        residuals = summary.residuals
        if some_stop := len(chosen) < len(searched):
            kept = nodes.positions_in(searched)
            nodes, lefts = level.group(nodes.sizes[chosen]), int(kept.searchsorted(lefts))
            sources = sources.take(kept, mode=UNCHECKED)
            values = values.take(kept, axis=1, mode=UNCHECKED)
            residuals = None if residuals is None else residuals.take(kept, mode=UNCHECKED)
        if depth or some_stop:
            rows = rows.take(sources, mode=UNCHECKED)
            sorting = level.at_children(sorting, sources, lefts)
        tallies = tally(controls.criterion, summary, chosen, values, residuals, nodes)
        found = search(sample, scan(nodes, rows, sorting, tallies, controls.min_leaf))
        splits, side = best_splits(sample, found)
        fallback = stand_ins = None
        if controls.surrogates or explained:
            fallback, stand_ins = _place_rest(sample, found.cuts, splits, side, explained)
        runners_up = competitors(sample, found, splits) if explained else None
        yield Layer(*leaves, searched, splits, fallback, stand_ins, runners_up)
        nodes, sources, lefts = _children(nodes, splits, side)
        if not lefts:
            return
        if len(prior):
            prior = np.tile(prior[chosen][splits.feature != NONE], 2)
        # Taken from the level above, where they are close together, and not from the sample.
        values = values.take(sources, axis=1, mode=UNCHECKED)


def _place_rest(
    sample: Sample, cuts: Scan, splits: Splits, side: Integers, explained: bool
) -> tuple[Integers, Rules | None]:
    """Fills in the `side` of records that lack their split's predictor.

    They go by the surrogates, or else with the majority. If there is none they stay behind, as in
    rpart. Returns each node's `fallback`, as in a `Tree`, and the surrogates.
    """
    nodes, feature = cuts.nodes, splits.feature
    votes = surrogates.count_votes(sample, cuts, side)
    fallback = surrogates.leaning(sample, cuts, votes, votes.lead, np.arange(len(feature)))
    wanted = feature != NONE
    if not explained:
        seen = np.bitwise_count(splits.seen_levels).sum(axis=1)
        wanted &= sample.gappy[feature] | (seen < np.array(sample.levels)[feature])
    if not wanted.any():
        return fallback, None
    found = surrogates.find(sample, cuts, feature, votes, wanted)
    lacking = ((side == NEITHER) & wanted.repeat(nodes.sizes)).nonzero()[0]
    node = nodes.node.take(lacking)
    placed = rules.by_surrogates(found, sample.x, cuts.rows.take(lacking), node)
    side[lacking] = np.where(placed, placed, np.sign(votes.lead).take(node))
    return fallback, found


def _children(nodes: Nodes, splits: Splits, side: Integers) -> tuple[Nodes, Integers, int]:
    """All the left children and then all the right ones.

    With them come each record's position among the parents, and how many records went left.
    """
    sources = (side == _SIDES).ravel().nonzero()[0]
    starts = nodes.starts[splits.feature != NONE]
    bounds = sources.searchsorted(np.concatenate([starts, starts + len(side), [2 * len(side)]]))
    lefts = int(bounds[len(starts)])
    sources[lefts:] -= len(side)
    return Nodes(bounds[1:] - bounds[:-1], bounds[:-1]), sources, lefts
