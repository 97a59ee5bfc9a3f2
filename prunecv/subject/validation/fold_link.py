"""A comparison of candidates, as a link to the fold calculator."""

from prunecv.blocks.notation import percent
from prunecv.exact import Exact, decimal, terminates, trimmed
from prunecv.questions.links import CalculatorLink
from prunecv.subject.validation.folds import Comparison, is_per_record


def link_to(comparison: Comparison) -> CalculatorLink:
    headings = [f"fold {number}" for number in range(1, comparison.folds + 1)]
    corner = "leaves" if comparison.ordering == "leaves" else "candidate"
    has_se = comparison.folds == 1 and comparison.rule == "one-se"
    rows = [[corner, *(headings if comparison.folds > 1 else ["CV error"]), *["SE"] * has_se]]
    if comparison.sizes:
        rows.append(["size", *map(str, comparison.sizes)])
    for each in comparison.candidates:
        given = each.rates if is_per_record(comparison.measure) else each.losses
        values = list(map(percent if comparison.measure == "rates" else _in_table, given))
        if has_se:
            values.append("" if each.se is None else _in_table(each.se))
        rows.append([str(each.leaves or each.label), *values])
    options = {
        "measure": comparison.measure,
        "average": comparison.average,
        "rule": comparison.rule,
        "tie": comparison.tie,
    }
    return CalculatorLink("folds", "\n".join(",".join(row) for row in rows), options)


def _in_table(value: Exact) -> str:
    """Exactly, unless it is a root."""
    if terminates(value, 8):
        return trimmed(value, 8)
    return str(value) if value.denominator < 10**6 else decimal(value, 10)
