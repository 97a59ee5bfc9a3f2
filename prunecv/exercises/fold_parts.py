"""Questions on a fold table, with their mistakes. Exercises and "let me try first" share them."""

from collections.abc import Sequence
from fractions import Fraction

from prunecv.core.exact import root, total
from prunecv.core.folds import Candidate, Comparison, is_per_record
from prunecv.exercises.model import Carry, Mistake, NumberPart
from prunecv.worked.fold_averages import DIVISION, MEAN, STANDARD_ERROR
from prunecv.worked.fold_choice import ONE_SE, REFIT
from prunecv.worked.fold_terms import Terms
from prunecv.worked.notation import elided, places_for, short


def _rates_added(comparison: Comparison, candidate: Candidate) -> str:
    if is_per_record(comparison.measure):
        rates = [short(rate) for rate in candidate.rates]
    else:
        pairs = zip(candidate.losses, comparison.sizes, strict=True)
        rates = [f"{short(loss)}/{size}" for loss, size in pairs]
    return " + ".join(elided(rates))


def _slips_of_either_average(terms: Terms, candidate: Candidate, key: Fraction) -> list[Mistake]:
    comparison = terms.comparison
    slips = [
        Mistake(
            "sum-of-rates",
            total(candidate.rates),
            f"You probably added the folds’ {terms.rate}s, {_rates_added(comparison, candidate)}, "
            "and stopped there. A sum grows with the number of folds, so it is not an average.",
        ),
        Mistake(
            "took-root", root(key), "That is a root mean squared error. An MSE keeps the square."
        )
        if terms.regression
        else Mistake(
            "gave-accuracy",
            1 - key,
            "That is the share of records classified correctly. The question asks for the share "
            "misclassified.",
        ),
    ]
    if comparison.sizes:
        slips.append(
            Mistake(
                "divided-by-folds",
                candidate.total / comparison.folds,
                f"You probably divided the total, {short(candidate.total)}, by the "
                f"{comparison.folds} folds. That gives {terms.losses} per fold, and an "
                f"{terms.rate} is per record.",
            )
        )
    return slips


def pooled_part(terms: Terms, candidate: Candidate, asks: str, targeted: bool = True) -> NumberPart:
    comparison = terms.comparison
    records, folds = comparison.records, comparison.folds
    key = candidate.total / records
    suspects = [
        Mistake(
            "mean-of-rates",
            candidate.mean,
            f"You probably averaged the folds’ {terms.rate}s: "
            f"({_rates_added(comparison, candidate)}) ÷ {folds}. That gives the fold of "
            f"{min(comparison.sizes):,} records as much say as the fold of "
            f"{max(comparison.sizes):,}. Pooling counts every record once.",
            targeted and comparison.unequal,
        ),
        *_slips_of_either_average(terms, candidate, key),
        Mistake(
            "gave-count",
            candidate.total,
            f"That is the total of the {terms.losses}. It still has to be put per record.",
        ),
    ]
    if folds > 1:
        suspects.append(
            Mistake(
                "divided-by-training-sizes",
                key / (folds - 1),
                f"You probably divided by {(folds - 1) * records:,}, the training sizes of the "
                f"{folds} rounds added up. The {terms.losses} come from the held-out records.",
            )
        )
    if comparison.measure == "mse":
        suspects.append(
            Mistake(
                "mse-as-sse",
                total(candidate.rates) / records,
                f"You probably added the fold MSEs and divided by {records:,}. Each MSE is "
                "already per record, so multiply it by its fold’s size first.",
            )
        )
    return _rate_part(terms, asks, key, DIVISION, suspects)


def mean_part(terms: Terms, candidate: Candidate, asks: str) -> NumberPart:
    comparison = terms.comparison
    suspects = _slips_of_either_average(terms, candidate, candidate.mean)
    if candidate.pooled is not None:
        suspects.append(
            Mistake(
                "pooled-for-mean",
                candidate.pooled,
                f"You probably pooled the folds: {short(candidate.total)}/{comparison.records}. "
                f"The unweighted mean finds each fold’s own {terms.rate} first, and then counts "
                "every fold alike.",
                comparison.unequal,
            )
        )
    return _rate_part(terms, asks, candidate.mean, MEAN, suspects)


def _rate_part(
    terms: Terms, asks: str, key: Fraction, step: str, suspects: Sequence[Mistake]
) -> NumberPart:
    return NumberPart(
        asks=asks,
        key=key,
        step=step,
        suspects=suspects,
        places=places_for(terms.comparison.scores),
        is_rate=not terms.regression,
    )


def _spread_slips(comparison: Comparison) -> list[Mistake]:
    folds, variance = comparison.folds, comparison.best.variance or Fraction(0)
    slips = [
        Mistake(
            "sd-for-se",
            root(variance),
            f"You probably used the standard deviation of the {folds} folds. Their mean varies "
            f"less than a single fold does: divide by √{folds}.",
        ),
        Mistake(
            "population-sd",
            root(variance * (folds - 1) / folds**2),
            f"You probably divided the squared deviations by {folds}. The sample variance "
            f"divides by {folds - 1}.",
        ),
        Mistake(
            "se-divided-by-folds",
            root(variance) / folds,
            f"You probably divided the standard deviation by {folds} instead of by √{folds}.",
        ),
    ]
    if comparison.sizes:
        slips.append(
            Mistake(
                "se-divided-by-root-records",
                root(variance / comparison.records),
                f"You probably divided by √{comparison.records}. The values being averaged are "
                f"the {folds} folds, not the records.",
            )
        )
    return slips


def one_se_parts(terms: Terms, position: int, best_at: int | None) -> list[NumberPart]:
    """The SE, at `position` among the parts, and the cut-off that follows it.

    `best_at` is the part that asked for the best candidate's CV error, if one did.
    """
    comparison = terms.comparison
    lowest, se = comparison.scores[comparison.selection.best], comparison.best.se or Fraction(0)
    places = places_for([*comparison.scores, se])
    spread_slips = _spread_slips(comparison)
    below = Mistake(
        "subtracted-se",
        lowest - se,
        "You probably subtracted the SE. Lower is better here, so the allowance goes above.",
    )
    return [
        NumberPart(
            asks=f"What is the SE of the candidate with the lowest {terms.score}? Use the sample "
            f"standard deviation of its folds{_if_tied(comparison)}.",
            key=se,
            step=STANDARD_ERROR,
            suspects=spread_slips,
            places=places,
            is_root=True,
        ),
        NumberPart(
            asks="What is the one-SE rule’s cut-off?",
            key=lowest + se,
            step=ONE_SE,
            suspects=[
                below,
                *(Mistake(slip.name, lowest + slip.value, slip.feedback) for slip in spread_slips),
            ],
            places=places,
            is_rate=not terms.regression,
            is_root=True,
            carry=Carry((position,), lambda values: lowest + values[0])
            if best_at is None
            else Carry((best_at, position), total),
        ),
    ]


def _if_tied(comparison: Comparison) -> str:
    return ", and the simplest candidate if several tie" if len(comparison.candidates) > 1 else ""


def refit_part(records: int, sizes: Sequence[int], asks: str) -> NumberPart:
    suspects = [
        Mistake(
            "kept-fold-tree",
            records - size,
            f"That is what a fold’s tree was fitted to, with {size:,} records held out. Once the "
            "choice is made, nothing needs to be held out.",
        )
        for size in sorted(set(sizes))
    ] + [
        Mistake(
            "held-out-as-training",
            size,
            "That is the size of one held-out fold, which only scored a tree.",
        )
        for size in sorted(set(sizes))
    ]
    return NumberPart(asks=asks, key=records, step=REFIT, suspects=suspects, places=0)
