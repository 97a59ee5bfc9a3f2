"""An R script that repeats an experiment with rpart, on the same records and folds.

The records are written into it as the lab read them, since R would read a spreadsheet's money,
dates and totals another way.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from prunecv.lab.data import DataSet
from prunecv.lab.engine.arrays import Floats
from prunecv.lab.engine.validation import scoring_alphas
from prunecv.lab.experiment import Experiment, as_json
from prunecv.lab.preparation import Variable, prepare

_RPARTS_DEPTH = 30
_METHODS = {"ssr": "anova", "poisson": "poisson", "gini": "class", "entropy": "class"}
_LOSSES = {
    "anova": "(test$y - predict(final, test))^2",
    "poisson": "poisson()$dev.resids(test$y, predict(final, test) * test$exposure, 1)",
    "class": 'costs[cbind(as.integer(test$y), as.integer(predict(final, test, type = "class")))]',
}


def r_script(experiment: Experiment, data: DataSet) -> str:
    lines = [
        "# Repeats a run of prunecv's tree lab with rpart. Run it with Rscript, or source() it.",
        *(f"# {line}" for line in _differences(experiment)),
        "library(rpart)",
        "",
        *_records(experiment, data),
        "",
        *_fit(experiment),
        "",
        *_comparison(experiment),
    ]
    return "\n".join(lines) + "\n"


def _differences(experiment: Experiment) -> Iterator[str]:
    settings, tree = experiment.settings, experiment.tree
    yield "rpart's pruning is approximate, and rounding settles its ties, so deep rows may differ."
    if settings.costs:
        yield "rpart lets costs change its splits and the lab does not, so the trees may differ."
    if (settings.matching, settings.average, settings.se) != ("alpha", "pooled", "record"):
        yield "rpart matches by scaled alpha, pools the folds and takes the SE from the records."
        yield "This run chose otherwise, so the CV columns may differ."
    if tree.depth.max() > _RPARTS_DEPTH:
        yield f"rpart stops at a depth of {_RPARTS_DEPTH}, and the lab's big tree is deeper."
    if tree.left_levels.size and not tree.unseen_is_missing:
        yield "In rpart a level that a node never saw goes by surrogates. On these complete data"
        yield "the lab sent it to the larger child, so the CV losses of deep rows may differ."


def _text(text: str) -> str:
    """A string in R that is plain ASCII, and in which no name can be code."""
    safe = (it if " " <= it <= "~" and it not in '"\\' else f"\\U{ord(it):08x}" for it in text)
    return f'"{"".join(safe)}"'


def _vector(items: Iterable[str]) -> str:
    return "c(\n  " + ",\n  ".join(items) + "\n)"


def _table(columns: Iterable[Floats]) -> str:
    """Columns of numbers, as code that reads them into a data frame."""
    rows = (",".join(map(repr, row)) for row in zip(*[it.tolist() for it in columns], strict=True))
    text = "\n".join(rows).replace("nan", "NA").replace(".0,", ",").replace(".0\n", "\n")
    return f'read.csv(header = FALSE, colClasses = "numeric", text = "\n{text}\n")'


def _factor(column: str, variable: Variable) -> str:
    labels, last = _vector(map(_text, variable.levels)), len(variable.levels) - 1
    ordered = ", ordered = TRUE" * variable.is_ordered
    return f"{column} <- factor({column}, 0:{last}, {labels}{ordered})"


def _records(experiment: Experiment, data: DataSet) -> Iterator[str]:
    whole = prepare(data, experiment.settings)
    sample, fold = whole.sample, np.zeros(len(whole.lines))
    fold[np.isin(whole.lines, experiment.training_lines)] = experiment.fold_of + 1
    exposure = np.ones(sample.records) if sample.exposure is None else sample.exposure
    own = {"row": whole.lines.astype(np.float64), "fold": fold, "y": sample.y}
    own |= {"weight": sample.case_weights, "exposure": exposure}
    names = _vector(map(_text, (*own, *(each.name for each in whole.predictors))))
    yield "# Fold 0 is the test set. Categories are coded from 0, and dates are days since 1970."
    yield f"records <- {_table([*own.values(), *sample.x.T])}"
    yield f"names(records) <- make.names({names}, unique = TRUE)"
    if whole.target.levels:
        yield _factor("records$y", whole.target)
    for column, predictor in enumerate(whole.predictors, start=len(own) + 1):
        if predictor.levels:
            yield _factor(f"records[[{column}]]", predictor)
    yield f"predictors <- names(records)[-(1:{len(own)})]"
    yield "training <- records[records$fold > 0, ]"
    yield "test <- records[records$fold == 0, ]"


def _fit(experiment: Experiment) -> Iterator[str]:
    settings, costs = experiment.settings, experiment.points.costs
    method = _METHODS[settings.criterion or "ssr"]
    response = "cbind(exposure, y)" if method == "poisson" else "y"
    parms = ""
    if costs is not None:
        cells = ", ".join(map(repr, costs.ravel().tolist()))
        yield f"costs <- matrix(c({cells}), {len(costs)}, byrow = TRUE)"
        split = "gini" if settings.criterion == "gini" else "information"
        parms = f', parms = list(split = "{split}"{", loss = costs" * bool(settings.costs)})'
    yield "control <- rpart.control("
    yield f"  minsplit = {settings.min_split}, minbucket = {settings.min_leaf},"
    if settings.max_depth:
        yield f"  maxdepth = {min(settings.max_depth, _RPARTS_DEPTH)}, cp = 0, xval = training$fold"
    else:
        yield "  cp = 1, xval = training$fold"
    yield ")"
    yield f"formula <- reformulate(predictors, quote({response}))"
    yield f'fit <- rpart(formula, training, weight, method = "{method}", control = control{parms})'
    alpha = min(scoring_alphas(experiment.sequence)[experiment.chosen], experiment.tree.risk[0])
    yield f"# The lab selected {experiment.refit.leaves} leaves, which this alpha gives."
    yield f"final <- prune(fit, cp = {float(alpha)!r} / fit$frame$dev[1])"
    yield "print(final)"
    if experiment.test:
        yield f"test_error <- weighted.mean({_LOSSES[method]}, test$weight)"
        ours = f"{experiment.test.error:.7g} in the lab"
        yield f'cat("Test error:", test_error, "in rpart, and {ours}.\\n")'


def _comparison(experiment: Experiment) -> Iterator[str]:
    rows = as_json(experiment)["rows"]
    yield "# The two sequences, as totals over the training records."
    yield f"lab <- {_table(np.array([list(row.values()) for row in rows]).T)}"
    yield f"names(lab) <- c({', '.join(map(_text, rows[0]))})"
    yield "totals <- fit$cptable[, -2, drop = FALSE] * fit$frame$dev[1]"
    yield 'found <- setNames(data.frame(fit$cptable[, "nsplit"] + 1, totals), names(lab))'
    yield 'both <- merge(found, lab, by = "leaves", suffixes = c(".rpart", ".lab"))'
    yield "gaps <- abs(both[2:5] - both[6:9])"
    if len(rows) == 1:
        yield "gaps <- gaps[2]  # rpart does not cross-validate a bare root. Compare its risk."
    yield "same <- apply(gaps <= 1e-8 * fit$frame$dev[1], 1, all)"
    yield "print(head(cbind(both, same), 30))"
    yield 'cat("rpart and the lab agree in", sum(same), "of", nrow(lab), "rows.\\n")'
