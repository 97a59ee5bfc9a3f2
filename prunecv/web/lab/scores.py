"""Scoring a file of new records with a run's final tree."""

from hashlib import sha256

from flask import Response, abort, make_response, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from prunecv.jobs import tasks
from prunecv.jobs.messages import Task
from prunecv.jobs.storage import Job, Status
from prunecv.lab import InputError
from prunecv.lab.prediction import model_of
from prunecv.lab_report.scoring import Scores
from prunecv.web.downloads import attachment
from prunecv.web.lab.runs import Run
from prunecv.web.lab.sources import owner, queue, result_of, sent_file, sent_sheet
from prunecv.web.lab.views import finished, linked, progress_reply
from prunecv.web.pages import is_htmx


def score(name: str) -> ResponseReturnValue:
    run = linked(name, "story")
    model = model_of(finished(name, "story"))
    try:
        content, label = sent_file()
        sheet = sent_sheet()
        asked = sha256(repr((run.address(), sheet)).encode() + content)
        job = f"score-{asked.hexdigest()[:32]}"
        run.submit(job, label, Task.of(tasks.score_file, model, content, sheet))
    except InputError as error:
        return _page(run, Status("failed", problem=str(error)))
    return redirect(f"{url_for('.scores', name=name, job=job)}?{run.query}", 303)


def _job(name: str) -> Job:
    job = queue().find(owner(), name) if name.startswith("score-") else None
    return job or abort(404, "Predictions are kept for a few hours, for the browser that asked.")


def scores(name: str, job: str) -> ResponseReturnValue:
    found = _job(job)
    if is_htmx():
        return progress_reply(found.status)
    return _page(linked(name, "story"), found.status, found)


def _page(run: Run, status: Status, job: Job | None = None) -> Response:
    result = result_of(job) if job and status.state == "done" else None
    body = render_template(
        "lab/scores.html", source=run.source, run=run, status=status, job=job, scores=result
    )
    return make_response(body, 422 if status.state == "failed" else 200)


def predictions(name: str, job: str) -> Response:
    found = _job(job)
    result: Scores = result_of(found) if found.status.state == "done" else abort(404)
    return attachment(result.csv, "predictions", "csv", "text/csv")
