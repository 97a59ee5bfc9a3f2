"""A data set's pages: the story, the studies, and their downloads."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
from flask import Response, abort, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from prunecv.blocks import Sheet
from prunecv.catalogue.calculators import CALCULATORS
from prunecv.jobs.storage import Status
from prunecv.lab import InputError, Settings
from prunecv.lab_report.catalogue import STUDIES
from prunecv.lab_report.curves import MOST_STOPS, fold_link
from prunecv.lab_report.findings import Finding
from prunecv.lab_report.r_script import r_script
from prunecv.lab_report.story import Story
from prunecv.parsing.numbers import is_number, read_printed
from prunecv.questions.links import CalculatorLink
from prunecv.render.files import csv_file, svg_file
from prunecv.web.calculators import share_link
from prunecv.web.downloads import attachment
from prunecv.web.lab import forms
from prunecv.web.lab.runs import Run
from prunecv.web.lab.sources import Source, load_source, queue
from prunecv.web.pages import is_htmx

MOST_CLASSES_WITH_COSTS = 4


def _run(source: Source, page: str, fields: forms.Fields) -> Run | None:
    """The run that these fields ask for. An upload has no run until a target is chosen."""
    if page != "story" and page not in STUDIES:
        abort(404)
    study = STUDIES.get(page)
    numbers = study.numbers(fields) if study else {}
    if "target" not in fields:
        if not source.bundled:
            return None
        presets = forms.as_fields(source.bundled.settings).to_dict(flat=False)
        fields = MultiDict(presets | fields.to_dict(flat=False))
    return Run(
        source,
        forms.read_form(fields, source.preview.columns if source.preview else ()),
        study,
        numbers,
    )


def linked(name: str, page: str) -> Run:
    try:
        return _run(load_source(name), page, request.args) or abort(404)
    except InputError:
        abort(404)


def finished(name: str, page: str) -> Any:
    return linked(name, page).outcome()[1] or abort(404, "That result has expired. Run it again.")


def show(name: str, page: str) -> ResponseReturnValue:
    source = load_source(name)
    if source.origin.upload and source.preview is None:
        return _waiting(source, None, source.origin.upload.status)
    fields = request.form if request.method == "POST" else request.args
    run, result, status = None, None, Status("absent")
    try:
        run = _run(source, page, fields)
        if run and request.method == "POST":
            run.start()
            return redirect(_link(run, fields), 303)
        if run:
            status, result = run.outcome()
    except InputError as error:
        status = Status("failed", problem=str(error))
    if status.busy or is_htmx():
        return _waiting(source, run, status)
    story = Story(result) if result and page == "story" else None
    if run:
        # What the data decided is shown, so that the form has the default predictors ticked.
        predictors = (story.experiment if story else run).settings.predictors
        fields = forms.as_fields(run.settings)
        fields.setlist("predictor", list(predictors or _suggested(source, run.settings.left_out)))
    elif "target" not in fields and source.preview:
        suggested = _suggested(source, ())
        target = suggested[-1] if suggested else source.preview.columns[-1].name
        fields = forms.as_fields(Settings(target=target, test_share=0.25))
        fields.setlist("predictor", suggested)
    body = render_template(
        "lab/story.html" if page == "story" else "lab/study.html",
        source=source,
        run=run,
        page=page,
        status=status,
        studies=STUDIES,
        fields=fields,
        choices=forms.CHOICES,
        kinds=forms.KINDS,
        orders=forms.order_rows(fields),
        # Ticks that no run has screened yet are screened by the next, whatever its target.
        shown_target=fields.get(
            "shown_target",
            fields.get("target", "") if story or (run and run.settings.predictors) else "",
        ),
        share=_link(run, request.args) if run else "",
        view=_view(request.args),
        costs=_cost_rows(fields, story),
        query=forms.as_query(run.settings) if run else "",
        **(
            _story_values(story, request.args) | _fold_table(story)
            if story
            else _study_values(result)
        ),
    )
    return body, 422 if status.state == "failed" else 200


def _suggested(source: Source, left_out: Sequence[str]) -> list[str]:
    columns = source.preview.columns if source.preview else ()
    return [each.name for each in columns if each.may_suit and each.name not in left_out]


def _view(fields: Mapping[str, str]) -> dict[str, str]:
    """Where the story's controls stand."""
    return {name: fields[name][:60] for name in ("stop", "alpha", "fold") if fields.get(name)}


def _link(run: Run, fields: Mapping[str, str]) -> str:
    """The run's address, with the story's controls.

    With `start`, a page that finds no result starts the run, as its sender did.
    """
    more = _view(fields) | ({} if run.is_small else {"start": "1"})
    return f"{run.address()}&{urlencode(more)}".removesuffix("&")


def _calculator_address(link: CalculatorLink) -> str | None:
    return share_link(CALCULATORS[link.calculator], link.table, link.options)


def _study_values(finding: Finding | None) -> dict[str, Any]:
    link = finding and finding.link
    return {"finding": finding, "calculator": link and _calculator_address(link)}


def _fold_table(story: Story) -> dict[str, Any]:
    """The link to the fold calculator, with fewer trees if that makes it short enough to share."""
    for most in (MOST_STOPS, 40, 20, 10):
        link = fold_link(story.experiment, most)
        if address := _calculator_address(link):
            return {"link": link, "calculator": address}
    return {"link": fold_link(story.experiment, MOST_STOPS), "calculator": None}


def _waiting(source: Source, run: Run | None, status: Status) -> ResponseReturnValue:
    if not is_htmx():
        body = render_template("lab/waiting.html", source=source, run=run, status=status)
        return body, 422 if status.state == "failed" else 200
    return progress_reply(status)


def progress_reply(status: Status) -> Response:
    """The progress bar, for a page that polls. Once the job has ended, the page loads again."""
    reply = make_response(render_template("lab/progress.html", status=status))
    if not status.busy:
        reply.headers["HX-Refresh"] = "true"
    return reply


def _cost_rows(fields: forms.Fields, story: Story | None) -> list[tuple[str, str, str]]:
    typed = {(true, predicted): cost for true, predicted, cost in forms.cost_rows(fields)}
    classes = story.experiment.target.levels if story else ()
    if len(classes) <= MOST_CLASSES_WITH_COSTS:
        typed = {(a, b): "1" for a in classes for b in classes if a != b} | typed
    return [(*pair, cost) for pair, cost in typed.items()]


def _position(fields: forms.Fields, name: str, count: int, default: int) -> int:
    position = fields.get(name, default, int)
    return position if 0 <= position < count else default


def _story_values(story: Story, fields: forms.Fields) -> dict[str, Any]:
    experiment, stops = story.experiment, story.stops
    row = stops[_position(fields, "stop", len(stops), stops.index(experiment.chosen))]
    if is_number(alpha := fields.get("alpha", "")):
        penalty = max(float(read_printed(alpha)), 0)
        row = int(experiment.sequence.rows_at(np.array([penalty]))[0])
    return {
        "story": story,
        "row": row,
        "stop": sum(stop > row for stop in stops),
        "fold": _position(fields, "fold", len(experiment.folds), 0),
    }


def piece(name: str, page: str, piece: str) -> Response:
    """The part of the story that a control changes. The address then holds every control."""
    story = Story(finished(name, page))
    before = dict(parse_qsl(urlsplit(request.headers.get("HX-Current-URL", "")).query))
    others = ("fold",) if piece == "pruned" else ("stop", "alpha")
    view = {each: before[each] for each in others if each in before} | _view(request.args)
    run = linked(name, page)
    link = _link(run, view)
    body = render_template(f"lab/{piece}.html", **_story_values(story, request.args))
    body += render_template("lab/share.html", source=run.source, share=link, is_update=True)
    return make_response(body, {"HX-Replace-Url": link})


def cancel(name: str, page: str) -> ResponseReturnValue:
    run = linked(name, page)
    if job := run.job:
        queue().storage.remove(job.id)
    return redirect(url_for(".index") if "from_index" in request.form else run.address(), 303)


def download(name: str, page: str, file: str) -> Response:
    result = finished(name, page)
    if file == "run.R" and page == "story":
        script = r_script(result, load_source(name).origin.load())
        return attachment(script, "run", "R", "text/plain")
    files = result.files() if isinstance(result, Finding) else Story(result).files()
    block = files[file][1]() if file in files else None
    if block is None:
        abort(404)
    stem = file.rpartition(".")[0]
    if isinstance(block, Sheet):
        return attachment(csv_file(block), stem, "csv", "text/csv")
    return attachment(svg_file(block), stem, "svg", "image/svg+xml")
