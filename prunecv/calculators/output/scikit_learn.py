"""What scikit-learn's `cv_results_` say."""

import keyword
import math
import re
from collections.abc import Sequence
from fractions import Fraction

from prunecv.calculators.output.model import Choice, Entry, Output, literal
from prunecv.core.exact import Exact, mean_and_variance, root, rounded
from prunecv.reading.cv_results import CvResults, Trial
from prunecv.reading.numbers import is_number, read_printed
from prunecv.worked.blocks import Block, Text
from prunecv.worked.notation import fixed, places_for

# 1 where a smaller value gives a simpler tree, and −1 where a larger one does.
SIMPLER = {
    "ccp_alpha": -1,
    "max_leaf_nodes": 1,
    "max_depth": 1,
    "min_samples_leaf": -1,
    "min_samples_split": -1,
    "min_impurity_decrease": -1,
}
GLOSSARY = {
    "param_…": "A hyperparameter. A blank is None, which for a depth means no limit.",
    "split…_test": "The score on one held-out fold. Higher is better, so errors are negated.",
    "mean_test": "The unweighted mean of the fold scores.",
    "std_test": "Their SD with divisor K. It is not the SE, which is this over √(K − 1).",
    "rank_test": "The order of the means. best_params_ takes the first of a tie, not the simplest.",
}
_NONE = re.compile("|none|nan", re.IGNORECASE)
_COMPUTED_DIGITS = 8


def _own_name(parameter: str) -> str:
    """Without a pipeline's prefix."""
    return parameter.rpartition("__")[2].lower()


def _amount(value: str) -> Exact | None:
    return read_printed(value) if is_number(value) else None


def _significant(value: Exact, digits: int) -> int:
    """The decimal places that give this many significant digits."""
    return max(0, digits - 1 - math.floor(math.log10(abs(float(value))))) if value else 0


def explain(results: CvResults) -> Output:
    trials = results.trials
    summaries = [mean_and_variance(trial.scores) if trial.scores else None for trial in trials]
    places = places_for([summary[0] for summary in summaries if summary])
    entries = [_entry(results, row, summary, places) for row, summary in enumerate(summaries)]
    known = [
        at
        for name in SIMPLER
        for at, own in enumerate(results.parameters)
        if _own_name(own) == name
    ]
    fitted = [row for row, summary in enumerate(summaries) if summary]
    if known:
        fitted.sort(
            key=lambda row: (_complexity(results, trials[row], known), -(entries[row].value or 0))
        )
    notes = [_order_note([results.parameters[at] for at in known])]
    if len(results.metrics) > 1:
        notes.append(f"There are several scorers, and the first was used: {results.metrics[0]}.")
    if len(fitted) < len(trials):
        notes.append(f"Settings without a score cannot be selected: {len(trials) - len(fitted)}.")
    return Output(
        format="cv_results_",
        entries=entries,
        by_simplicity=fitted,
        header=("Setting", "Row", "Mean score", *(["SE"] if results.folds > 1 else [])),
        glossary=GLOSSARY,
        quantity="mean score",
        axis="Rows, simplest first",
        choose=lambda row: _choose(results, row),
        slips=lambda _: (),
        sign=-1,
        no_se=""
        if results.folds > 1
        else "The SE needs the split columns, with two folds or more.",
        se_source=f"The sample SD of its {results.folds} folds over √{results.folds}",
        notes=notes,
    )


def _order_note(known: Sequence[str]) -> str:
    if not known:
        return "No parameter is a known measure of a tree’s size, so earlier rows count as simpler."
    ways = [f"{'larger' if SIMPLER[_own_name(name)] < 0 else 'smaller'} {name}" for name in known]
    return f"Simpler means a {', then a '.join(ways)}."


def _entry(
    results: CvResults, row: int, summary: tuple[Fraction, Fraction | None] | None, places: int
) -> Entry:
    pairs = zip(results.parameters, results.trials[row].values, strict=True)
    label = ", ".join(f"{_own_name(name)} = {_shown(value)}" for name, value in pairs)
    value = se_squared = None
    if summary:
        # The scores are binary floats, whose last digits would break true ties.
        value = rounded(summary[0], _significant(summary[0], 12))
        se_squared = None if summary[1] is None else summary[1] / results.folds
    cells = [str(row + 1), "failed" if value is None else fixed(value, places)]
    if results.folds > 1:
        cells.append("" if se_squared is None else fixed(root(se_squared), places))
    return Entry(label, None, value, tuple(cells), str(row + 1), se_squared)


def _shown(value: str) -> str:
    amount = _amount(value)
    return (value or "None") if amount is None else f"{float(amount):.5g}"


def _complexity(results: CvResults, trial: Trial, known: Sequence[int]) -> list[Exact | float]:
    """A missing value sets no limit, and so gives the most complex tree."""
    amounts = [
        (SIMPLER[_own_name(results.parameters[at])], _amount(trial.values[at])) for at in known
    ]
    return [math.inf if amount is None else sign * amount for sign, amount in amounts]


def _choose(results: CvResults, row: int) -> Choice:
    arguments = {}
    remarks: list[Block] = [
        Text("search is the fitted grid search, and X and y are the training data.")
    ]
    for at, (name, value) in enumerate(
        zip(results.parameters, results.trials[row].values, strict=True)
    ):
        arguments[name] = _python(name, value)
        alpha = _amount(value) if _own_name(name) == "ccp_alpha" else None
        if alpha and alpha > 0 and alpha != rounded(alpha, _significant(alpha, _COMPUTED_DIGITS)):
            others = [_amount(trial.values[at]) or 0 for trial in results.trials]
            arguments[name] = literal(_just_above(alpha, others))
            remarks.append(
                Text(
                    "This ccp_alpha looks like a breakpoint of the pruning path, where rounding "
                    "down would give a larger tree. The line rounds it up, well short of the next."
                )
            )
    if all(name.isidentifier() and not keyword.iskeyword(name) for name in arguments):
        listing = ", ".join(f"{name}={value}" for name, value in arguments.items())
    else:
        listing = "**{" + ", ".join(f"{name!r}: {value}" for name, value in arguments.items()) + "}"
    code = (
        f"from sklearn.base import clone\nclone(search.estimator).set_params({listing}).fit(X, y)"
    )
    return Choice(code, remarks)


def _just_above(alpha: Exact, grid: Sequence[Exact]) -> Exact:
    """A short decimal above α and in the nearer half of the gap to the next value of the grid."""
    gap = min((other - alpha for other in grid if other > alpha), default=alpha)
    for digits in range(4, 15):
        unit = Fraction(1, 10 ** _significant(alpha, digits))
        above = (alpha // unit + 1) * unit
        if 2 * (above - alpha) <= gap:
            return above
    return alpha


def _python(name: str, value: str) -> str:
    amount = _amount(value)
    if amount is None:
        if _NONE.fullmatch(value):
            return "None"
        return value.title() if value.lower() in ("true", "false") else repr(value)
    # A blank elsewhere in the column makes pandas write a depth of 5 as 5.0.
    counts = _own_name(name) in ("max_depth", "max_leaf_nodes") or amount > 1
    if amount.denominator == 1 and (counts or value.lstrip("-").isdigit()):
        return str(amount)
    return repr(float(amount))
