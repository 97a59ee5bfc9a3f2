"""The lab's work, in the form that crosses to a child process: each takes `progress` last."""

from dataclasses import dataclass

from prunecv import lab
from prunecv.core.trees.arrays import Progress
from prunecv.jobs.folder import Job
from prunecv.lab.data import WEB
from prunecv.reading.errors import InputError
from prunecv.tour.catalogue import STUDIES
from prunecv.tour.findings import Finding, Numbers
from prunecv.tour.preview import Preview, preview


@dataclass(frozen=True)
class Origin:
    """Where a data set is: among the bundled ones, or in the job that read an upload."""

    name: str
    upload: Job | None = None

    def load(self) -> lab.DataSet:
        if self.upload is None:
            return lab.bundled(self.name).data
        try:
            data: lab.DataSet = self.upload.read("data")
        except FileNotFoundError:
            raise InputError("That upload has expired or was deleted.") from None
        return data


def read_upload(job: Job, file: bytes, progress: Progress) -> Preview:
    data = lab.read_data(file, WEB)
    progress(0.8)
    job.write("data", data)
    return preview(data)


def run_story(origin: Origin, settings: lab.Settings, progress: Progress) -> lab.Experiment:
    return lab.run(origin.load(), settings, progress)


def run_study(
    slug: str, origin: Origin, settings: lab.Settings, numbers: Numbers, progress: Progress
) -> Finding:
    return STUDIES[slug].run(origin.load(), settings, numbers, progress)
