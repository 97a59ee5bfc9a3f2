"""The lab's work, in the form that crosses to a child process: each takes `progress` last."""

from collections.abc import Callable

from prunecv import lab
from prunecv.jobs.messages import Task, WithData
from prunecv.lab.data import WEB
from prunecv.lab.engine.arrays import Progress
from prunecv.lab.prediction import Model
from prunecv.lab_report.catalogue import STUDIES
from prunecv.lab_report.findings import Finding, Numbers
from prunecv.lab_report.preview import preview
from prunecv.lab_report.scoring import Scores, score
from prunecv.render.files import csv_file


def read_upload(file: bytes, sheet: str, progress: Progress) -> WithData:
    data = lab.read_data(file, WEB, sheet=sheet)
    progress(0.8)
    return WithData(preview(data), data, file if len(data.sheets) > 1 else b"")


def on_bundled(slug: str, task: Task, progress: Progress) -> object:
    return TASKS[task.name](*task.arguments, lab.bundled(slug).data, progress)


def run_story(settings: lab.Settings, data: lab.DataSet, progress: Progress) -> lab.Experiment:
    return lab.run(data, settings, progress)


def run_study(
    slug: str, settings: lab.Settings, numbers: Numbers, data: lab.DataSet, progress: Progress
) -> Finding:
    return STUDIES[slug].run(data, settings, numbers, progress)


def score_file(
    model: Model, file: bytes, sheet: str, data: lab.DataSet, progress: Progress
) -> Scores:
    """Scores new records. Like a run it is given the data, so that it is deleted with them."""
    return score(model, file, sheet, WEB, csv_file)


# A stored task names its function, so these are all that a row in the database can have run.
TASKS: dict[str, Callable[..., object]] = {
    each.__name__: each for each in (read_upload, on_bundled, run_story, run_study, score_file)
}
