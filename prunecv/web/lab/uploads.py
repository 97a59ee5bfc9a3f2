"""The lab's first page: choosing a data set, and sending or deleting one's own."""

import secrets
from functools import partial

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from prunecv.jobs.tasks import read_upload
from prunecv.lab.catalogue import bundled_sets
from prunecv.lab.data import WEB
from prunecv.reading.errors import InputError
from prunecv.tour.catalogue import STUDIES
from prunecv.tour.wording import clipped
from prunecv.web.lab.sources import load_source, owner, queue


def index(problem: str = "") -> str:
    return render_template(
        "lab/index.html",
        bundled=bundled_sets(),
        uploads={job.name: job.label for job in queue().owned(owner(), "upload")},
        limits=WEB,
        studies=STUDIES,
        hours=round(queue().bounds.lifetime / 3600),
        problem=problem,
    )


def allow_large_uploads() -> None:
    """It must run before the CSRF check, which reads the form."""
    if request.endpoint == "lab.upload":
        request.max_content_length = 3 * WEB.size


def upload() -> ResponseReturnValue:
    file = request.files.get("file")
    name = f"upload-{secrets.token_hex(12)}"
    try:
        if not file:
            raise InputError("Choose a file first.")
        data = file.read(WEB.size + 1)
        if len(data) > WEB.size:
            raise InputError(f"The file is larger than the limit of {WEB.size // 2**20} MB.")
        task = partial(read_upload, data)
        queue().submit(owner(), name, clipped(file.filename or "Your data", 60), task)
    except InputError as error:
        return index(str(error)), 422
    return redirect(url_for(".show", name=name, page="story"), 303)


def delete(name: str) -> ResponseReturnValue:
    job = load_source(name).origin.upload or abort(404)
    queue().shelf.remove(job.id)
    return redirect(url_for(".index"), 303)
