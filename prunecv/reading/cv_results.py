"""scikit-learn's `cv_results_`, saved as a table, into each setting's parameters and scores."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from prunecv.core.exact import Exact
from prunecv.reading.columns import check_rows, words
from prunecv.reading.errors import InputError, check_count
from prunecv.reading.tables import Table

MAX_ROWS = 500
MAX_FOLDS = 100

HEADINGS = words(r"param_.+|mean_test_.+|split\d+_test_.+")
_SCORE = re.compile(r"(split\d+|mean)_test_(.+)")
_FAILED = words("|nan|na")


@dataclass(frozen=True)
class Trial:
    """`scores` has the folds' scores, or just their mean. It is empty if the fit failed."""

    values: tuple[str, ...]
    scores: tuple[Exact, ...]


@dataclass(frozen=True)
class CvResults:
    """`metrics` lists every scorer; the first one was read. `folds` is 0 if only means were."""

    parameters: tuple[str, ...]
    metrics: tuple[str, ...]
    folds: int
    trials: Sequence[Trial]


def is_cv_results(text: str) -> bool:
    return bool(re.search(r"(?:mean|split\d+)_test_", text, re.IGNORECASE))


def read_cv_results(table: Table) -> CvResults:
    header = [name.lower() for name in table.header]
    scored = {at: match for at, name in enumerate(header) if (match := _SCORE.fullmatch(name))}
    parameters = [at for at, name in enumerate(header) if name.startswith("param_")]
    if not scored or not parameters:
        raise InputError(
            "The header needs the param_ columns, and the split or mean test scores. Save all of "
            "it with pandas.DataFrame(search.cv_results_).to_csv()."
        )
    check_rows(table, "settings", MAX_ROWS)
    metrics = tuple(dict.fromkeys(match[2] for match in scored.values()))
    own = [at for at, match in scored.items() if match[2] == metrics[0]]
    folds = [at for at in own if scored[at][1] != "mean"]
    check_count(len(folds), "folds", MAX_FOLDS)
    trials = [_trial(table, row, parameters, folds, own) for row in table.body]
    if not any(trial.scores for trial in trials):
        raise InputError("Every setting has a missing score, so every fit failed.")
    # A name keeps its case, as an SVM's C must, unless the whole header is in capitals.
    spelled = header if "".join(table.header).isupper() else table.header
    names = tuple(spelled[at][len("param_") :] for at in parameters)
    return CvResults(names, metrics, len(folds), trials)


def _trial(
    table: Table, row: int, parameters: Sequence[int], folds: Sequence[int], scored: Sequence[int]
) -> Trial:
    """A failed fit has no mean either. A gap beside a mean is a damaged table, and is refused."""
    cells = table.rows[row]
    values = tuple(cells[at] and table.text(row, at) for at in parameters)
    means = [at for at in scored if at not in folds] or folds
    if any(_FAILED.fullmatch(cells[at]) for at in means):
        return Trial(values, ())
    return Trial(values, tuple(table.number(row, at) for at in folds or means))
