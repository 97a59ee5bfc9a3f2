"""Each node of a level as a leaf: what it predicts, and its risk."""

from dataclasses import dataclass

import numpy as np

from prunecv.lab.engine import rounding
from prunecv.lab.engine.arrays import Flags, Floats, Integers
from prunecv.lab.engine.level import Nodes
from prunecv.lab.engine.sample import Sample


@dataclass(frozen=True, eq=False)
class Summary:
    """Each node as a leaf, with fields as in a `Tree`. A `mixed` node may gain from a split.

    In regression, `residuals` has each record's.
    """

    counts: Integers | Floats
    weight: Floats
    prediction: Floats
    risk: Floats
    mixed: Flags
    residuals: Floats | None = None


def summarise(sample: Sample, nodes: Nodes, values: Floats, prior: Floats) -> Summary:
    """Each node's prediction and risk.

    `values` has the sample's `values` at each position, and `prior` each node's `prior_exposure`.
    """
    if sample.exposure is not None:
        return _rates(values, nodes, prior)
    weights = None if sample.weights is None else values[1]
    weight = (
        nodes.sizes.astype(np.float64)
        if weights is None
        else np.add.reduceat(weights, nodes.starts)
    )
    if sample.costs is None:
        return _numbers(values[0], weights, weight, nodes)
    counts = _class_counts(values[0], weights, sample.classes, nodes)
    risks = np.einsum("nt,tp->np", counts, sample.costs)
    risk = risks.min(axis=1)
    cheapest = (risks <= risk[:, None] * (1 + rounding.RELATIVE)).argmax(axis=1)
    return Summary(counts, weight, cheapest.astype(np.float64), risk, risk > 0.0)


def prior_exposure(values: Floats, roots: Nodes) -> Floats:
    """For each Poisson tree, the exposure in which its records average one event.

    Every node is given that one event and that exposure besides its own. This is rpart's default
    shrinkage: a gamma prior on the rate, with a coefficient of variation of 1.
    """
    events, exposure = np.add.reduceat(values[:2], roots.starts, axis=1)
    if not events.all():
        raise ValueError("Every Poisson tree needs at least one event.")
    prior: Floats = exposure / events
    return prior


def _class_counts(
    y: Floats, weights: Floats | None, classes: int, nodes: Nodes
) -> Integers | Floats:
    if classes == 2 and weights is None:
        second = np.add.reduceat(y, nodes.starts).astype(np.intp)
        return np.array([nodes.sizes - second, second]).T.copy()
    cells = nodes.node * classes + y.astype(np.intp)
    return np.bincount(cells, weights, len(nodes.sizes) * classes).reshape(-1, classes)


def _numbers(y: Floats, weights: Floats | None, weight: Floats, nodes: Nodes) -> Summary:
    def totals(values: Floats) -> Floats:
        return np.add.reduceat(values if weights is None else values * weights, nodes.starts)

    # Measured from one of the node's own values, a large constant in y costs no precision.
    origin = y[nodes.starts]
    residuals = y - origin.repeat(nodes.sizes)
    offset = totals(residuals) / weight
    residuals -= offset.repeat(nodes.sizes)
    risk = totals(residuals * residuals)
    no_counts = np.empty((len(risk), 0), dtype=np.intp)
    return Summary(no_counts, weight, origin + offset, risk, risk > 0.0, residuals)


def _rates(values: Floats, nodes: Nodes, prior: Floats) -> Summary:
    events, exposure, saturated = np.add.reduceat(values, nodes.starts, axis=1)
    rate = (events + 1) / (exposure + prior)
    deviance = 2 * (saturated - events * np.log(rate) - events + rate * exposure)
    return Summary(events[:, None], exposure, rate, np.maximum(deviance, 0), events > 0.0)
