"""Questions on the impurity of nodes and splits, with their mistakes."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from prunecv.core.exact import mean, total
from prunecv.core.impurity import Counts
from prunecv.exercises.model import ChoicePart, Mistake, NumberPart, first_best
from prunecv.worked.impurity import NODES, PREFER, WEIGHTS, Gauge, Split


def _formula_slips(gauge: Gauge, children: Sequence[Counts]) -> list[Mistake]:
    key = gauge.of_children(children)
    if gauge.criterion == "gini":
        return [
            Mistake("sum-of-squares", 1 - key, "That comes from Σp². The Gini index is 1 − Σp².")
        ]
    if gauge.criterion == "error":
        return [Mistake("gave-accuracy", 1 - key, "That is the share classified correctly.")]
    wanted = f"base {gauge.base}" if gauge.base else "the natural logarithm"
    return [
        Mistake(
            "wrong-log-base",
            Gauge("entropy", base).of_children(children),
            f"You probably used base {base or 'e'}. This entropy uses {wanted}.",
        )
        for base in (None, 2, 10)
    ]


def node_part(gauge: Gauge, counts: Counts, asks: str) -> NumberPart:
    return NumberPart(
        asks=asks,
        key=gauge.of_children([counts]),
        step=NODES,
        suspects=_formula_slips(gauge, [counts]),
        is_rate=gauge.criterion == "error",
        irrational=gauge.criterion == "entropy",
    )


def split_part(gauge: Gauge, split: Split) -> NumberPart:
    values = [gauge.of_node(child) for child in split.children]
    sizes = [sum(child) for child in split.children]
    advice = f"Weight each child by its share of the {sum(sizes):,} records."
    suspects = [
        Mistake(
            "unweighted-children", mean(values), f"You probably averaged the children. {advice}"
        ),
        Mistake("added-children", total(values), f"You probably added the children. {advice}"),
        Mistake(
            "gave-count",
            gauge.of_children(split.children) * sum(sizes),
            f"You probably multiplied by each child’s records and did not divide. {advice}",
        ),
        Mistake(
            "gave-reduction",
            gauge.reduction(split),
            "That is the fall from the parent’s impurity, not the impurity that remains.",
        ),
        *_formula_slips(gauge, split.children),
    ]
    if len(sizes) == 2:
        crossed = (sizes[1] * values[0] + sizes[0] * values[1]) / sum(sizes)
        suspects.append(Mistake("swapped-weights", crossed, f"The weights look swapped. {advice}"))
    return NumberPart(
        asks=f"What is the weighted {gauge.name} after {split.label}?",
        key=gauge.of_children(split.children),
        step=WEIGHTS,
        suspects=suspects,
        is_rate=gauge.criterion == "error",
        irrational=gauge.criterion == "entropy",
    )


def preference_part(gauge: Gauge, splits: Sequence[Split], scored_by: Sequence[int]) -> ChoicePart:
    """`scored_by` lists the parts that asked for the splits' weighted impurities."""
    values = [gauge.of_children(split.children) for split in splits]
    impure = "That split leaves the most impurity. A good split leaves the least."
    return first_best(
        f"Which split does the {gauge.name} prefer?",
        [split.label for split in splits],
        values,
        PREFER,
        f"leaves a lower weighted {gauge.name}",
        [Mistake("larger-impurity", values.index(max(values)), impure)],
        scored_by,
    )


def sharpened(part: NumberPart, targets: Collection[str], *more: Mistake) -> NumberPart:
    """The part with more suspects, and with the named ones made targets of the draw."""
    suspects = [replace(each, targeted=each.name in targets) for each in (*part.suspects, *more)]
    return replace(part, suspects=suspects)
