"""A tuned grid, put to the learner."""

from prunecv.calculators.grid import working
from prunecv.calculators.grid.reading import Setting
from prunecv.calculators.grid.tuning import Tuning
from prunecv.calculators.model import MOST_ASKED
from prunecv.core.exact import total
from prunecv.core.selection import by_allowance, lowest
from prunecv.exercises.model import Carry, ChoicePart, Exercise, Mistake, NumberPart, Part
from prunecv.exercises.spread_parts import Best, first_within, one_se_parts
from prunecv.worked.blocks import Text
from prunecv.worked.fold_choice import ONE_SE
from prunecv.worked.notation import places_for, short


def questions(tuning: Tuning) -> Exercise:
    asked, sign = tuning.settings[:MOST_ASKED], tuning.sign
    complete = len(asked) == len(tuning.settings)
    parts: list[Part] = [_mean_part(tuning, setting) for setting in asked]
    carry = Carry(
        tuple(range(len(asked))),
        lambda means: by_allowance([sign * mean for mean in means], tuning.margin**2).chosen,
    )
    if tuning.rule == "one-se":
        scores = tuning.best.scores
        best = Best(scores, scores.mean, tuning.selection.best if complete else None, sign)
        parts += one_se_parts(best, len(parts))
        carry = Carry((*carry.parts, len(parts) - 1), lambda given: first_within(given, sign))
    if len(tuning.settings) > 1:
        parts.append(_choice_part(tuning, carry if complete else None))
    return Exercise(tuple(map(Text, tuning.grid.notes)), tuple(parts), working.steps(tuning, asked))


def _mean_part(tuning: Tuning, setting: Setting) -> NumberPart:
    scores = setting.scores
    suspects = [
        Mistake(
            "sum-for-mean", total(scores.rates), f"That is the sum of the {tuning.count} scores."
        ),
        Mistake(
            "best-single-fold",
            tuning.sign * min(tuning.sign * score for score in scores.rates),
            "That is the setting’s best single score. One fold can be lucky, so use them all.",
        ),
    ]
    if tuning.grid.splits:
        one_split = "That is the mean of the first split alone. Repeated CV averages every split."
        suspects.append(Mistake("one-split-only", tuning.grid.split_mean(setting, 0), one_split))
    return NumberPart(
        asks=f"What is the mean score of {scores.label}?",
        key=scores.mean,
        step=working.MEANS,
        places=places_for(tuning.losses),
        is_rate=all(0 <= score <= 1 for score in scores.rates),
        suspects=suspects,
    )


def _choice_part(tuning: Tuning, carry: Carry | None) -> ChoicePart:
    selection, settings = tuning.selection, tuning.settings
    rule, step, standard = {
        "best": ("the best mean", working.BEST, "the best mean"),
        "one-se": ("the one-SE rule", ONE_SE, "the cut-off"),
        "margin": (f"a margin of {short(tuning.margin)}", working.MARGIN, "the cut-off"),
    }[tuning.rule]
    reasons = [f"Its mean does not reach {standard}."] * len(settings)
    for at in selection.eligible:
        reasons[at] = f"It reaches {standard}, but so does a simpler setting."
    reasons[selection.chosen] = f"It is the simplest setting that reaches {standard}."
    peaks = [min(tuning.sign * score for score in each.scores.rates) for each in settings]
    suspects = [
        Mistake(
            "stopped-at-minimum",
            selection.best,
            "That has the best mean, but the rule only starts there. Look at simpler settings.",
            targeted=True,
        ),
        Mistake(
            "wrong-direction",
            tuning.losses.index(max(tuning.losses)),
            f"That has the worst mean. Here the {tuning.extreme} is best.",
        ),
        Mistake(
            "best-single-fold",
            lowest(peaks)[0],
            "That setting has the best single score. The choice rests on the means.",
        ),
    ]
    return ChoicePart(
        asks=f"The settings are listed simplest first. Which does {rule} select?",
        key=selection.chosen,
        step=step,
        options=tuple(each.scores.label for each in settings),
        reasons=tuple(reasons),
        suspects=suspects,
        carry=carry,
    )
