"""The study against rival models, into a conclusion drawn from its own numbers."""

from typing import Literal

import numpy as np

from prunecv.blocks import Block, Row, Sheet, Text
from prunecv.blocks.figures import Interval, Intervals, Level, Plot, Point, Series
from prunecv.blocks.notation import capitalised
from prunecv.lab.data import DataSet
from prunecv.lab.engine.arrays import Floats, Progress
from prunecv.lab.held_out import mean_and_error
from prunecv.lab.rival_models import BOOSTING_DEPTH, LEARNING_RATE
from prunecv.lab.rivals import BASELINE, TREE, Result, Rivalry, compare
from prunecv.lab.settings import Settings
from prunecv.lab_report.findings import Finding, Numbers
from prunecv.lab_report.wording import as_cells, error_name, figure

_STYLES: tuple[Literal["curve", "dashed", "rings"], ...] = ("curve", "dashed", "rings")


def rivals(data: DataSet, settings: Settings, numbers: Numbers, progress: Progress) -> Finding:
    found = compare(data, settings, numbers["trees"], progress)
    results, experiment = found.results, found.experiment
    name = error_name(experiment.settings)
    best = min(
        (each for each in results if each not in (BASELINE, TREE)),
        key=lambda each: results[each].error,
    )
    gaps = results[TREE].losses - results[best].losses
    gap, spread = mean_and_error(gaps, experiment.held_out.weights)
    answer = "No rival clearly beat the pruned tree"
    if abs(gap) > 2 * spread:
        answer = f"{best} beat the pruned tree" if gap > 0 else "The pruned tree beat every rival"
    reason = Text(
        f"On the same {len(experiment.folds)} folds, the pruned tree’s CV {name} is "
        f"{figure(results[TREE].error)}, and {figure(results[BASELINE].error)} with no split. "
        f"{best} is the best rival, at {figure(results[best].error)}. Record by record, its gap to "
        f"the tree is {figure(abs(gap))}, with an SE of {figure(spread)}."
    )
    cv = {each: it.by_size for each, it in results.items() if it.by_size is not None}
    bagged = {each: it.out_of_bag for each, it in results.items() if it.out_of_bag is not None}
    blocks: list[Block] = [
        _intervals(found, name),
        _summary(found, name),
        _by_size(found, f"CV {name}", cv),
        *([_by_size(found, f"Out-of-bag {name}", bagged)] if bagged else []),
    ]
    columns = {f"{each}: CV": line for each, line in cv.items()}
    columns |= {f"{each}: out of bag": line for each, line in bagged.items()}
    lines = zip(found.sizes, *columns.values(), strict=True)
    table = Sheet(
        "By size", ("trees", *columns), tuple(Row(tuple(as_cells(np.array(it)))) for it in lines)
    )
    return Finding(answer, reason, blocks, table, notes=_notes(settings))


def _notes(settings: Settings) -> list[str]:
    grouped = "A bootstrap sample splits the groups, so here the out-of-bag error is optimistic."
    return [
        *[grouped] * (settings.fold_kind == "grouped"),
        "These folds chose the tree’s size, which flatters it a little, and the rivals are not "
        f"tuned. Like the tree’s, their leaves have at least {settings.min_leaf:,} records. "
        f"Boosting has depth {BOOSTING_DEPTH} and a learning rate of {LEARNING_RATE}.",
        "The linear model has main effects only, and a straight line in each number. It fills a "
        "gap with the median of its training records, and adds a flag for it.",
    ]


def _intervals(found: Rivalry, name: str) -> Intervals:
    lowest = min(found.results.values(), key=lambda result: result.error)
    rows = tuple(
        Interval(model, it.error, it.standard_error, "lowest" * (it is lowest))
        for model, it in found.results.items()
    )
    return Intervals(f"CV {name}, with ±1 SE", "The table has the values.", capitalised(name), rows)


def _summary(found: Rivalry, name: str) -> Sheet:
    def cells(result: Result) -> list[str]:
        out_of_bag = None if result.out_of_bag is None else result.out_of_bag[-1]
        values = [result.error, result.standard_error, out_of_bag]
        values += [result.test_error] * bool(found.experiment.test)
        return ["" if value is None else figure(value) for value in values]

    rows = tuple(
        Row((model, *cells(it)), marked=model == TREE) for model, it in found.results.items()
    )
    header = ("Model", "CV", "SE", "Out of bag", *["Test"] * bool(found.experiment.test))
    return Sheet(f"Each model’s {name}, with {found.sizes[-1]} trees in an ensemble", header, rows)


def _by_size(found: Rivalry, what: str, lines: dict[str, Floats]) -> Plot:
    series = tuple(
        Series(
            model,
            tuple(
                Point(*at)
                for at in zip(found.sizes.tolist(), line.tolist(), strict=True)
                if np.isfinite(at[1])
            ),
            style,
        )
        for (model, line), style in zip(lines.items(), _STYLES, strict=False)
    )
    tree = Level(found.results[TREE].error, "The pruned tree’s CV")
    description = "The table to download has the values."
    return Plot(f"{what} by number of trees", description, "Trees", what, (), series, (tree,))
