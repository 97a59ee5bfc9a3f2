"""The data set that a lab address names, and the visitor's own jobs."""

import secrets
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from flask import abort, current_app, request, session

from prunecv import lab
from prunecv.jobs.queue import Queue
from prunecv.jobs.storage import Job
from prunecv.lab.catalogue import Bundled, bundled_sets
from prunecv.lab.data import WEB
from prunecv.lab_report.preview import Preview, preview
from prunecv.lab_report.wording import clipped


@dataclass(frozen=True)
class Origin:
    """Where a data set is: among the bundled ones, or in the job that read an upload."""

    name: str
    upload: Job | None = None

    def load(self) -> lab.DataSet:
        if self.upload is None:
            return lab.bundled(self.name).data
        data: lab.DataSet = queue().storage.read(self.upload, "data")
        return data


@dataclass(frozen=True)
class Source:
    """A data set as the lab's pages know it. An upload has no `preview` until it has been read."""

    origin: Origin
    title: str
    preview: Preview | None
    bundled: Bundled | None = None

    @property
    def name(self) -> str:
        return self.origin.name


def queue() -> Queue:
    found: Queue = current_app.extensions["jobs"]
    return found


def owner() -> str:
    """The browser's name for itself, in its signed cookie."""
    name: str = session.setdefault("lab", f"visitor-{secrets.token_hex(16)}")
    return name


def sent_sheet() -> str:
    """The name of the workbook's sheet that the form asks for, if any."""
    return request.form.get("sheet", "").strip()[:100]


def sent_file() -> tuple[bytes, str]:
    """The content and the name of the file in the request. Raises `InputError`."""
    file = request.files.get("file")
    if not file:
        raise lab.InputError("Choose a file first.")
    content = file.read(WEB.size + 1)
    if len(content) > WEB.size:
        raise lab.InputError(f"The file is larger than the limit of {WEB.size // 2**20} MB.")
    return content, clipped(file.filename or "Your data", 60)


@cache
def _bundled_preview(slug: str) -> Preview:
    return preview(lab.bundled(slug).data)


@lru_cache(maxsize=4)
def result_of(job: Job) -> Any:
    return queue().storage.read(job, "result")


@lru_cache(maxsize=32)
def _upload_preview(job: Job) -> Preview:
    """An upload's preview, in a cache of its own.

    Every report of progress needs it, and it must not push a result out of its cache.
    """
    found: Preview = queue().storage.read(job, "result")
    return found


def load_source(name: str) -> Source:
    """The bundled data set or the upload of that name.

    Someone else's upload is refused just like one that never was.
    """
    for bundled in bundled_sets():
        if bundled.slug == name:
            return Source(Origin(name), bundled.title, _bundled_preview(name), bundled)
    job = queue().find(owner(), name) if name.startswith("upload-") else None
    if job is None:
        abort(404, "An upload is kept for a few hours, and only for the browser that sent it.")
    done = job.status.state == "done"
    return Source(Origin(name, job), job.label, _upload_preview(job) if done else None)
