"""Whether the final tree is any good: the no-split baseline, confusion matrix, ROC and lift."""

from collections.abc import Iterator

import numpy as np

from prunecv.blocks import Block, Row, Sheet, Text
from prunecv.blocks.figures import Plot, Point, Series
from prunecv.blocks.notation import capitalised
from prunecv.lab.engine.arrays import Floats
from prunecv.lab.engine.rounding import RELATIVE
from prunecv.lab.experiment import Experiment
from prunecv.lab.held_out import HeldOut, Ranking, ranking
from prunecv.lab_report.wording import amount, as_cells, error_name, figure, predicted
from prunecv.parsing.errors import quoted

GROUPS = 5
_MOST_POINTS = 100
_RARE = 0.2
_RARE_CLASS = (
    "A rare class seldom wins a leaf, so the error rate can hide real differences in its chance. "
    "To find them, write the classes as 0 and 1 and split by SSR, or make a missed one cost more."
)
_DIAGONAL = Series("No split", (Point(0, 0), Point(1, 1)), "dashed")


def against_baseline(experiment: Experiment) -> str:
    """The errors of the root alone, and a warning if the tree does not beat them."""
    curve, test, root = experiment.curve, experiment.test, experiment.test_baseline
    always = predicted(experiment, experiment.tree.prediction[0])
    always = quoted(always) if experiment.target.levels else always
    if experiment.refit.leaves == 1:
        text = f"That is the baseline, always predicting {always}: no split did clearly better."
        return f"{text} {_RARE_CLASS}" if _has_rare_class(experiment) else text
    tested = f" and test {figure(root.error)}" if root else ""
    text = f"With no split, always predicting {always}, CV gives {figure(curve.errors[0])}{tested}."
    if test and root and test.error >= root.error * (1 - RELATIVE):
        return f"{text} On the test set the tree does no better than that."
    if curve.one_se == 0:
        return f"{text} The tree’s lead in CV is within one SE."
    return text


def _has_rare_class(experiment: Experiment) -> bool:
    if len(experiment.target.levels) != 2 or experiment.settings.costs:
        return False
    return bool(experiment.tree.counts[0].min() < _RARE * experiment.tree.weight[0])


def errors(experiment: Experiment) -> Sheet:
    row, curve, training = experiment.chosen, experiment.curve, experiment.training_errors
    cv = (curve.errors[row], curve.standard_errors[row], curve.errors[0])
    rows = [
        Row(("Training: its own records", figure(training[row]), "", figure(training[0]))),
        Row(("CV: used to choose it", *map(figure, cv))),
    ]
    if (test := experiment.test) and (root := experiment.test_baseline):
        values = (test.error, test.standard_error, root.error)
        rows.append(Row(("Test: independent", *map(figure, values)), marked=True))
    caption = f"The final tree’s {error_name(experiment.settings)}"
    return Sheet(caption, ("Measured by", "Tree", "SE", "No split"), tuple(rows))


def _judged(experiment: Experiment) -> HeldOut:
    return experiment.tested or experiment.held_out


def blocks(experiment: Experiment) -> Iterator[Block]:
    source = (
        "What follows is measured on the test records."
        if experiment.tested
        else "There is no test set, so what follows uses each record’s prediction by the tree "
        "grown without its fold. Those chose the size, so they flatter it a little."
    )
    yield Text(f"{against_baseline(experiment)} {source}")
    yield errors(experiment)
    if experiment.target.levels:
        yield _confusion(experiment)
    if ranked := _ranked(experiment):
        yield lift(experiment, ranked)
    yield from filter(None, (roc(experiment), gains(experiment)))


def _confusion(experiment: Experiment) -> Sheet:
    classes = experiment.target.levels
    rows = tuple(
        Row((name, *map(amount, line), f"{line[at] / sum(line):.0%}" if any(line) else ""))
        for at, (name, line) in enumerate(
            zip(classes, _judged(experiment).confusion.tolist(), strict=True)
        )
    )
    what = "weight" if experiment.settings.weights else "records"
    caption = f"Confusion matrix: {what} by predicted class"
    return Sheet(caption, ("True class", *classes, "Share right"), rows)


def _sought(experiment: Experiment) -> int:
    """Of two classes, the one to look for: the rarer in training, or else the second."""
    first, second = experiment.tree.counts[0]
    return int(second <= first)


def _ranked(experiment: Experiment) -> Ranking | None:
    """The ranking of the judged records, if the tree ranks them and they differ."""
    records, classes = _judged(experiment), experiment.target.levels
    if len(classes) > 2 or experiment.refit.leaves == 1 or not np.ptp(records.actual):
        return None
    return ranking(records, _sought(experiment) if classes else None)


def _response(experiment: Experiment) -> str:
    classes = experiment.target.levels
    return quoted(classes[_sought(experiment)]) if classes else experiment.target.name


def _size(experiment: Experiment) -> str:
    settings = experiment.settings
    return "exposure" if settings.exposure else "weight" if settings.weights else "records"


def lift(experiment: Experiment, ranked: Ranking) -> Sheet:
    expected, actual = ranked.by_group(GROUPS)
    # A ratio to the mean says nothing where values have both signs.
    has_ratio = bool((_judged(experiment).actual >= 0).all())
    names = ("Highest", "2nd", "3rd", "4th", "Lowest")
    rows = tuple(
        Row((name, figure(guess), figure(real), *_ratio(real, actual, has_ratio)))
        for name, guess, real in zip(names, expected, actual, strict=True)
    )
    what = "mean" if experiment.settings.criterion == "ssr" else "rate of"
    caption = f"Lift: the {what} {_response(experiment)} in each fifth of the {_size(experiment)}"
    return Sheet(caption, ("By prediction", "Predicted", "Actual", *["Lift"] * has_ratio), rows)


def _ratio(value: float, values: Floats, wanted: bool) -> list[str]:
    return [f"{value / values.mean():.2f}"] if wanted else []


def _line(across: Floats, up: Floats) -> Series:
    at = np.unique(np.linspace(0, len(across) - 1, _MOST_POINTS).round().astype(int))
    return Series("The tree", tuple(map(Point, across[at].tolist(), up[at].tolist())))


def roc(experiment: Experiment) -> Plot | None:
    ranked = _ranked(experiment)
    if not ranked or not experiment.target.levels:
        return None
    return Plot(
        f"ROC curve for {_response(experiment)}: AUC {ranked.auc:.3f}",
        f"The area under the curve is {ranked.auc:.3f}, and with no split it is 0.5.",
        "False positive rate",
        "True positive rate",
        (),
        (_line(*ranked.roc), _DIAGONAL),
    )


def gains(experiment: Experiment) -> Plot | None:
    ranked = _ranked(experiment)
    if not ranked or experiment.settings.criterion == "ssr":
        return None
    size, response = _size(experiment), _response(experiment)
    found = float(np.interp(1 / GROUPS, *ranked.gains))
    return Plot(
        f"Cumulative lift: the top fifth of the {size} has {found:.0%} of {response}",
        "The lift table has the values for each fifth.",
        f"Share of the {size}, highest prediction first",
        capitalised(f"share of {response}"),
        (),
        (_line(*ranked.gains), _DIAGONAL),
    )


def held_out_sheet(experiment: Experiment) -> Sheet:
    """Each record's prediction by a tree that never saw it, in the order of the file."""
    folds = [experiment.fold_names[fold] for fold in experiment.fold_of.tolist()]
    parts = [(experiment.training_lines, folds, experiment.held_out)]
    if experiment.tested:
        parts.append(
            (experiment.test_lines, ["test"] * len(experiment.test_lines), experiment.tested)
        )
    rows: dict[int, Row] = {}
    for lines, names, records in parts:
        columns = _columns(experiment, records)
        for line, *cells in zip(lines.tolist(), names, *columns.values(), strict=True):
            rows[line] = Row((str(line), *cells))
    header = ("row of the file", "fold", *columns)
    return Sheet("Held-out predictions", header, tuple(rows[line] for line in sorted(rows)))


def _columns(experiment: Experiment, records: HeldOut) -> dict[str, list[str]]:
    classes = experiment.target.levels
    numbers = {"loss": records.losses}
    numbers |= {
        f"probability of {name}": it for name, it in zip(classes, records.shares.T, strict=True)
    }
    if records.exposure is not None:
        numbers |= {"exposure": records.exposure, "expected": records.exposure * records.predicted}
    if experiment.settings.weights:
        numbers["weight"] = records.weights
    return {
        "actual": as_cells(records.actual, classes),
        "prediction": as_cells(records.predicted, classes),
        **{name: as_cells(values) for name, values in numbers.items()},
    }
