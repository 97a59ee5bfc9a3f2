"""The worked steps of a tuned grid."""

from collections.abc import Sequence
from fractions import Fraction

from prunecv.calculators.grid.displays import p_value
from prunecv.calculators.grid.reading import Setting
from prunecv.calculators.grid.tuning import Tuning
from prunecv.core.exact import decimal, root
from prunecv.worked.blocks import Block, Formula, Math, Step, Strong, Text
from prunecv.worked.fold_choice import ONE_SE
from prunecv.worked.notation import about, added, approximately, bracketed, frac, listed, term
from prunecv.worked.spread import standard_error_step

MEANS = "Average each setting’s scores"
BEST = "Find the best mean"
MARGIN = "Apply the margin"


def labels(tuning: Tuning, positions: Sequence[int]) -> str:
    return listed([f"“{tuning.settings[at].scores.label}”" for at in positions])


def steps(tuning: Tuning, worked: Sequence[Setting]) -> tuple[Step, ...]:
    found = [_means(tuning, worked), _best(tuning)]
    if tuning.count > 1:
        found.append(
            standard_error_step(tuning.best.scores, f"{tuning.count} scores", tuning.places)
        )
    if tuning.rule != "best":
        found.append(_allowance(tuning))
    found += _test(tuning)
    refit = Text(
        "Fit ",
        Strong(tuning.chosen.scores.label),
        f" to all the training records. Its mean of {tuning.shown(tuning.chosen.scores.mean)} "
        "helped to choose it, so assess the result on a test set or by nested CV.",
    )
    idea = Text("A row’s mean describes the procedure at that setting, not any one fitted model.")
    return (*found, Step("Refit", (idea,), (refit,)))


def _means(tuning: Tuning, worked: Sequence[Setting]) -> Step:
    across = " and all the splits" if len(tuning.grid.splits) > 1 else ""
    formulas = [
        Formula(
            frac(1, tuning.count)
            + bracketed(added([term(score) for score in each.scores.rates]))
            + about(each.scores.mean, tuning.places),
            each.scores.label,
        )
        for each in worked
    ]
    return Step(MEANS, (Text(f"Average along the row, over all the folds{across}."),), (*formulas,))


def _best(tuning: Tuning) -> Step:
    tied = tuning.selection.lowest
    ending = "." if len(tied) == 1 else f". The simplest of them is {labels(tuning, tied[:1])}."
    return Step(
        BEST,
        (Text(f"The {tuning.extreme} mean is best, and a tie goes to the simpler setting."),),
        (
            Text(
                f"The {tuning.extreme} is {tuning.shown(tuning.best.scores.mean)}, for ",
                Strong(labels(tuning, tied)),
                ending,
            ),
        ),
    )


def _allowance(tuning: Tuning) -> Step:
    one_se = tuning.rule == "one-se"
    allowance = "the best setting’s SE" if one_se else "the margin, which was fixed beforehand"
    idea = Text(
        f"Move from the best mean toward worse ones by {allowance}. Take the simplest setting "
        "that reaches this cut-off."
    )
    places = tuning.places + 1
    cut_off = decimal(tuning.best.scores.mean, places) + ("-" if tuning.sign < 0 else "+")
    working = (
        Formula(
            cut_off + decimal(tuning.allowance, places) + about(tuning.cut_off, tuning.places),
            "Cut-off",
        ),
        Text(
            f"Reaching it: {labels(tuning, tuning.selection.eligible)}. The simplest is ",
            Strong(tuning.chosen.scores.label),
            ".",
        ),
    )
    return Step(ONE_SE if one_se else MARGIN, (idea,), working)


def _test(tuning: Tuning) -> list[Step]:
    rivals = [setting for setting in tuning.settings if setting is not tuning.best]
    if not rivals:
        return []
    rival = min(rivals, key=lambda setting: tuning.sign * setting.scores.mean)
    test = tuning.test(rival)
    if not (test.plain and test.corrected):
        return []
    idea = Text(
        "Take the ",
        Math("J"),
        " differences, fold by fold, and divide their mean by ",
        Math(r"s\sqrt{1/J}"),
        ". The correction adds ",
        Math("1/(K-1)"),
        " under the root: the ratio of held-out to training records.",
    )
    gap, deviation = (
        decimal(value, tuning.places + 1) for value in (test.gap, root(test.variance))
    )
    plain = f"1/{tuning.count}"
    working: list[Block] = [
        Text(f"The nearest rival is {rival.scores.label}."),
        *(
            Formula(
                r"t\approx "
                + frac(gap, rf"{deviation}\sqrt{{{factor}}}")
                + approximately(Fraction(each.t), 2),
                label,
            )
            for label, factor, each in (
                ("Plain", plain, test.plain),
                ("Corrected", f"{plain}+1/{tuning.grid.folds - 1}", test.corrected),
            )
        ),
        Text(f"That gives {p_value(test.plain)} plain, and {p_value(test.corrected)} corrected."),
    ]
    return [Step("Test the gap", (idea,), tuple(working))]
