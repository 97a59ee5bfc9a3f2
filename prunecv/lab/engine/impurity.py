"""How much a cut would lower a node's impurity."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prunecv.lab.engine import rounding
from prunecv.lab.engine.arrays import Flags, Floats, Integers
from prunecv.lab.engine.level import UNCHECKED, Nodes
from prunecv.lab.engine.sample import Criterion
from prunecv.lab.engine.summary import Summary

# No running sum exceeds this once it is scaled, so it fits in 64 bits.
_LARGEST_SUM = 2.0**60
# Gini's running sums reach a quarter of a node's size squared, and are quicker in 32 bits.
_LARGEST_NODE_IN_32_BITS = 92_000
# Added before a logarithm, so that 0 log 0 is as good as 0.
_TINY = 1e-100


@dataclass(frozen=True, eq=False)
class Tallies:
    """Lines of whole numbers, one for each record, whose sums left of a cut give the cut's gain.

    Whole numbers add up exactly in any order, so one running sum can serve every node of several
    trees and carry nothing from one to the next. Each node has its own scale, and `unit` turns its
    gains back into impurity. `impurity` and `mean` are scaled, and only size the rounding errors.

    Each line sums to its `totals` in each node, or else to 0. If the records have a mass, which is
    their weight or exposure, it is the last line.
    """

    criterion: Criterion
    lines: Integers
    impurity: Floats
    unit: Floats | float
    mean: Floats | float = 0.0
    totals: Integers | None = None
    has_mass: bool = False

    def tied_from(self, best: Floats) -> Floats:
        """The least gain that ties with each node's best."""
        return best - rounding.slack(best, self.impurity, self.mean)


def tally(
    criterion: Criterion,
    summary: Summary,
    chosen: Integers,
    values: Floats,
    residuals: Floats | None,
    nodes: Nodes,
) -> Tallies:
    """The tallies from which a criterion's gains are summed.

    `nodes` are the `chosen` ones of the summary, and `values` and `residuals` are their records'.
    """
    responses = values[0] if residuals is None else residuals
    if len(values) > 1:
        return _tally_masses(criterion, summary, chosen, responses, values[1], nodes)
    if criterion == "ssr":
        return _tally_residuals(responses, summary.risk[chosen], summary.prediction[chosen], nodes)
    sizes = nodes.sizes.astype(np.float64)
    flags = _indicators(responses, summary)
    counts = summary.counts[chosen].T[: len(flags)]
    if criterion == "entropy":
        return Tallies(
            criterion, flags.astype(np.int64), sizes, 1.0, totals=counts.astype(np.int64)
        )
    # Gini impurity is the SSR of the class indicators, here centred and times the node's size.
    is_small = nodes.sizes.max() <= _LARGEST_NODE_IN_32_BITS
    whole: np.dtype[np.signedinteger[Any]] = np.dtype("int32" if is_small else "int64")
    lines = flags.astype(whole)
    lines *= nodes.sizes.astype(whole).repeat(nodes.sizes)
    lines -= counts.astype(whole).repeat(nodes.sizes, axis=1)
    return Tallies(criterion, lines, sizes**3, (1 + (len(lines) == 1)) / sizes**2)


def _indicators(classes: Floats, summary: Summary) -> Flags:
    """A line for each class. Of two classes, the first says everything about the second."""
    count = summary.counts.shape[1]
    lines: Flags = classes == np.arange(1.0 if count == 2 else count)[:, None]
    return lines


def _scale(largest: Floats) -> Floats:
    # A power of two scales a value's last place exactly.
    scale: Floats = np.ldexp(_LARGEST_SUM, -np.frexp(largest)[1])
    return scale


def _tally_masses(
    criterion: Criterion,
    summary: Summary,
    chosen: Integers,
    responses: Floats,
    masses: Floats,
    nodes: Nodes,
) -> Tallies:
    weight, risk = summary.weight[chosen], summary.risk[chosen]
    mass_scale = _scale(weight)
    mass = np.maximum(masses * mass_scale.repeat(nodes.sizes), 1).astype(np.int64)
    mean: Floats | float = 0.0
    if criterion == "ssr":
        scale = _scale(np.sqrt(risk * weight))
        lines = (responses * masses * scale.repeat(nodes.sizes)).astype(np.int64)[None]
        unit = mass_scale / scale / scale
        impurity, mean = (
            risk / unit,
            summary.prediction[chosen] * np.sqrt(weight / nodes.sizes / unit),
        )
    elif criterion == "poisson":
        events = summary.counts[chosen, 0].astype(np.float64)
        scale = _scale(events)
        lines = (responses * scale.repeat(nodes.sizes)).astype(np.int64)[None]
        unit, impurity = 2 / scale, events * scale
    else:
        lines = _indicators(responses, summary) * mass
        unit = (1 + (criterion == "gini" and len(lines) == 1)) / mass_scale
        impurity = weight * mass_scale
    lines = np.concatenate([lines, mass[None]])
    totals = np.add.reduceat(lines, nodes.starts, axis=1)
    return Tallies(criterion, lines, impurity, unit, mean, totals, has_mass=True)


def _tally_residuals(residuals: Floats, risk: Floats, mean: Floats, nodes: Nodes) -> Tallies:
    scale = _scale(np.sqrt(risk * nodes.sizes))
    line = (residuals * scale.repeat(nodes.sizes)).astype(np.int64)
    # What rounding leaves over goes to one record, so that each node sums to exactly 0.
    line[nodes.starts] -= np.add.reduceat(line, nodes.starts)
    return Tallies("ssr", line[None], risk * scale * scale, 1 / scale / scale, mean * scale)


def purity(tallies: Tallies, sums: Sequence[Integers], records: NDArray[Any]) -> Floats:
    """A score for sets of records, from their number and their sum of each line.

    A cut gains the purity of its two sides less that of both together. Unlike `scorer`, this
    serves any masses and any part of a node. An empty set's purity is not a number.
    """
    responses, whole = (sums[:-1], sums[-1]) if tallies.has_mass else (sums, records)
    if tallies.criterion == "entropy" and len(responses) == 1:
        responses = [responses[0], whole - responses[0]]
    mass = whole.astype(np.float64, copy=False)
    by_squares = tallies.criterion in ("ssr", "gini")
    terms = (_squared(each) if by_squares else _times_log(each, mass) for each in responses)
    total = next(terms)
    for term in terms:
        total += term
    if by_squares:
        total /= mass
    return total


def _times_log(sums: Integers, mass: Floats) -> Floats:
    values = sums.astype(np.float64)
    values += _TINY
    ratios = values / mass
    values *= np.log(ratios, out=ratios)
    return values


# From the sums of each line of tallies left of some cuts, to the gains of those cuts.
Scorer = Callable[[Iterable[Integers]], Floats]


def scorer(
    tallies: Tallies, node: Callable[[], Integers], left: Integers, right: Integers, inverse: Floats
) -> Scorer:
    """The function that scores cuts with `left` and `right` records on each side.

    It is the quick way for records without masses or gaps. `node` finds each cut's node, which
    only entropy needs, and `inverse` is from `inverses`. Barred cuts gain 0 or less.
    """
    weight = inverse.take(left, mode=UNCHECKED)
    weight += inverse.take(right, mode=UNCHECKED)
    if tallies.totals is not None:
        return _entropy_scorer(tallies.totals[:, node()], left, right, weight > 0)

    def gains(left_sums: Iterable[Integers]) -> Floats:
        lines = iter(left_sums)
        total = _squared(next(lines))
        for sums in lines:
            total += _squared(sums)
        total *= weight
        return total

    return gains


def inverses(largest: int, min_leaf: int) -> Floats:
    """1 / n for each size of a side, but negative for a size that is barred.

    A cut gains its centred sum squared, times 1 / left + 1 / right.
    """
    return _inverses(1 << largest.bit_length(), min_leaf)


@lru_cache(maxsize=24)
def _inverses(count: int, min_leaf: int) -> Floats:
    inverse = 1 / np.maximum(np.arange(count), 1)
    inverse[:min_leaf] = -2
    return inverse


def _squared(sums: Integers) -> Floats:
    values = sums.astype(np.float64)
    return np.square(values, out=values)


def _entropy_scorer(totals: Integers, left: Integers, right: Integers, allowed: Flags) -> Scorer:
    """The scorer for entropy.

    A node's size times its entropy is n log n − Σ c log c over its class counts c.
    """
    whole_numbers = np.arange((left + right).max() + 1)
    n_log_n = (whole_numbers * np.log(np.maximum(whole_numbers, 1))).take
    two_classes = len(totals) == 1
    others = left + right - totals[0]
    constant = n_log_n(left + right) - n_log_n(left) - n_log_n(right) - n_log_n(totals).sum(axis=0)
    if two_classes:
        constant -= n_log_n(others)

    def gains(left_sums: Iterable[Integers]) -> Floats:
        total: Floats = constant
        for counts, in_node in zip(left_sums, totals, strict=True):
            total = total + n_log_n(counts) + n_log_n(in_node - counts)
            if two_classes:
                rest = left - counts
                total += n_log_n(rest) + n_log_n(others - rest)
        total *= allowed
        return np.maximum(total, 0, out=total)

    return gains
