"""The lab's first page: choosing a data set, and sending or deleting one's own."""

import secrets

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from prunecv.jobs.messages import Task
from prunecv.jobs.storage import Job
from prunecv.jobs.tasks import read_upload
from prunecv.lab.catalogue import bundled_sets
from prunecv.lab.data import WEB
from prunecv.lab_report.catalogue import STUDIES
from prunecv.parsing.errors import InputError
from prunecv.web.lab.runs import running_jobs
from prunecv.web.lab.sources import load_source, owner, queue, sent_file, sent_sheet


def index(problem: str = "") -> str:
    return render_template(
        "lab/index.html",
        bundled=bundled_sets(),
        uploads={job.name: job.label for job in queue().owned(owner(), "upload")},
        running=running_jobs(),
        limits=WEB,
        kept=queue().bounds.kept,
        studies=STUDIES,
        hours=round(queue().bounds.lifetime / 3600),
        problem=problem,
    )


def upload() -> ResponseReturnValue:
    try:
        content, label = sent_file()
    except InputError as error:
        return index(str(error)), 422
    return _read(content, label)


def choose_sheet(name: str) -> ResponseReturnValue:
    """Reads another sheet of a workbook.

    It is read as a new upload, which takes the old one's place.
    """
    source = load_source(name)
    job = source.origin.upload or abort(404)
    if not source.preview or request.form.get("sheet") not in source.preview.sheets:
        abort(404)
    return _read(queue().storage.read(job, "file"), job.label, replacing=job)


def _read(data: bytes, label: str, replacing: Job | None = None) -> ResponseReturnValue:
    name = f"upload-{secrets.token_hex(12)}"
    task = Task.of(read_upload, data, sent_sheet())
    full = f"You have {queue().bounds.kept} uploads, which is the limit. Delete one to make room."
    try:
        queue().submit(owner(), name, label, task, when_full=full, replacing=replacing)
    except InputError as error:
        return index(str(error)), 422
    return redirect(url_for(".show", name=name, page="story"), 303)


def delete(name: str) -> ResponseReturnValue:
    job = load_source(name).origin.upload or abort(404)
    queue().storage.erase(job.id)
    return redirect(url_for(".index"), 303)
