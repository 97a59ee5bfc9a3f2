"""Worked steps from class counts to the impurity of nodes and of splits."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from prunecv.core.exact import decimal
from prunecv.core.impurity import Counts, Criterion, impurity, weighted
from prunecv.worked.blocks import Formula, Math, Step, Text
from prunecv.worked.notation import BREAK, about, added, approximately, bracketed, frac, result

NODES = "Find the impurity of each node"
WEIGHTS = "Weight the children by size"

CRITERIA: dict[Criterion, str] = {"gini": "Gini index", "entropy": "entropy", "error": "error rate"}


@dataclass(frozen=True)
class Split:
    name: str
    label: str
    sides: tuple[str, ...]
    children: tuple[Counts, ...]

    @property
    def parent(self) -> list[int]:
        return [sum(counts) for counts in zip(*self.children, strict=True)]


@dataclass(frozen=True)
class Gauge:
    """An impurity, with the base of its logarithm if that is not e."""

    criterion: Criterion
    base: int | None = None

    @property
    def name(self) -> str:
        return CRITERIA[self.criterion]

    @property
    def log(self) -> str:
        return rf"\log_{self.base}" if self.base else r"\ln"

    def of_node(self, counts: Counts) -> Fraction:
        return impurity(counts, self.criterion, self.base)

    def of_children(self, children: Sequence[Counts]) -> Fraction:
        return weighted(children, self.criterion, self.base)

    def reduction(self, split: Split) -> Fraction:
        return self.of_children([split.parent]) - self.of_children(split.children)

    def ending(self, value: Fraction) -> str:
        return about(value) if self.criterion == "entropy" else result(value)


def _node(gauge: Gauge, counts: Counts, label: str) -> Formula:
    shares = [frac(count, sum(counts)) for count in counts if count]
    if gauge.criterion == "gini":
        tex = BREAK.join(["1", *(rf"{{}}-\left({share}\right)^2" for share in shares)])
    elif gauge.criterion == "entropy":
        tex = "-" + bracketed(added([f"{share}{gauge.log}{share}" for share in shares], 1))
    else:
        tex = "1-" + frac(max(counts), sum(counts))
    return Formula(tex + gauge.ending(gauge.of_children([counts])), label)


def nodes_step(gauge: Gauge, splits: Sequence[Split]) -> Step:
    formulas = {
        "gini": r"1-\sum_k p_k^2",
        "entropy": rf"-\sum_k p_k{gauge.log} p_k",
        "error": r"1-\max_k p_k",
    }
    idea = Text(
        "With class shares ",
        Math("p_k"),
        f", a node’s {gauge.name} is ",
        Math(formulas[gauge.criterion]),
        ".",
    )
    working = [_node(gauge, splits[0].parent, "Parent")]
    for split in splits:
        for side, child in zip(split.sides, split.children, strict=True):
            working.append(_node(gauge, child, f"{split.label}, {side}"))
    return Step(NODES, (idea,), tuple(working))


def weights_step(gauge: Gauge, splits: Sequence[Split]) -> Step:
    idea = Text(
        "Multiply each child’s impurity by its share of the parent’s records, and add. A small "
        "pure child then counts for little."
    )
    working = []
    for split in splits:
        records = sum(split.parent)
        terms = [
            rf"{frac(sum(child), records)}\times {decimal(gauge.of_node(child), 5)}"
            for child in split.children
        ]
        value = gauge.of_children(split.children)
        working.append(Formula(f"{added(terms, 1)}{approximately(value)}", split.label))
    return Step(WEIGHTS, (idea,), tuple(working))
