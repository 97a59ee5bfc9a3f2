"""What a `cv.tree` list says."""

from fractions import Fraction

from prunecv.calculators.output.model import Choice, Entry, Output, literal, safely_between
from prunecv.exercises.model import Mistake
from prunecv.reading.r_output import CvTree
from prunecv.worked.blocks import Formula, Step, Text
from prunecv.worked.notation import fixed, frac, leaves_label, near, short, to_value


def explain(tree: CvTree, records: int | None) -> Output:
    loss = "misclassified records" if tree.misclass else "deviance (for regression, the SSR)"
    entries = [
        Entry(
            label=leaves_label(size),
            leaves=size,
            value=deviance,
            cells=(
                near(deviance),
                "−Inf" if penalty is None else near(penalty),
                *([fixed(Fraction(deviance, records))] if records else []),
            ),
            tick=str(size),
            details={"absolute": float(deviance / records) if records else None},
        )
        for size, deviance, penalty in zip(tree.sizes, tree.deviances, tree.penalties, strict=True)
    ]
    return Output(
        format="cv.tree",
        entries=entries,
        by_simplicity=range(len(entries))[::-1],
        header=("Tree", "dev", "k", *(["Per record"] if records else [])),
        glossary={
            "size": "The number of leaves, from the largest tree down.",
            "dev": f"The held-out {loss}, totalled over all the folds. It is not a rate.",
            "k": "The smallest α that gives this tree. It is not the number of folds.",
        },
        quantity="dev",
        axis="Leaves",
        choose=lambda row: _choose(tree, row, records),
        slips=lambda row: _slips(tree, row),
        no_se="cv.tree prints only totals over the folds, so it has no standard error.",
        notes=() if records else ("Enter the number of records to get the error per record.",),
    )


def _choose(tree: CvTree, row: int, records: int | None) -> Choice:
    function = "prune.misclass" if tree.misclass else "prune.tree"
    remark = (
        "Asking for the size avoids a printed k, which is rounded and can fall on the wrong side."
    )
    low = tree.penalties[row]
    high = tree.penalties[row + 1] if row + 1 < len(tree.sizes) else None
    if high is not None and (low or 0) < high:
        inside = literal(safely_between(low or 0, high))
        remark += f" If you prefer α, k = {inside} is well inside its range."
    steps = []
    if records:
        rate = Fraction(tree.deviances[row], records)
        idea = Text("Every record is held out once, so divide dev by the number of records.")
        quotient = Formula(frac(short(tree.deviances[row]), records) + to_value(rate), "CV error")
        steps.append(Step("Put the error per record", (idea,), (quotient,)))
    return Choice(f"{function}({tree.fit}, best = {tree.sizes[row]})", [Text(remark)], steps)


def _slips(tree: CvTree, row: int) -> list[Mistake]:
    first = tree.deviances.index(tree.deviances[row])
    return [
        Mistake(
            "ignored-tie-rule",
            tree.sizes[first],
            "That is the first size to reach the lowest dev. A smaller tree ties with it.",
            targeted=True,
        ),
        Mistake(
            "position-for-size", row + 1, "That is a position in the list. Look it up in $size."
        ),
    ]
