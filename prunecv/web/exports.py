"""Exporting in the browser: the form, and the file that it asks for. Nothing is stored."""

import io
import secrets
from dataclasses import asdict

from flask import Blueprint, Response, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError
from werkzeug.utils import secure_filename

from prunecv.exercises.catalogue import families
from prunecv.exercises.sets import MAX_BYTES, ProblemSet, bundled_sets, read_set_file
from prunecv.export import Order, handout, write
from prunecv.export.selection import BROWSER, Source, bundled
from prunecv.reading.errors import InputError, quoted
from prunecv.web.access import allow, anyone
from prunecv.worked.notation import capitalised

blueprint = Blueprint("exports", __name__, url_prefix="/export")

_FIRST_SOURCE = "choosing-a-tree"
_FILES = {
    "html": (".html", "text/html"),
    "moodle": ("-moodle.xml", "application/xml"),
    "qti": ("-qti.zip", "application/zip"),
    "json": (".json", "application/json"),
}
_FIELDS = {
    "format": "the format must be html, moodle, qti or json",
    "variants": "the number of versions must be a whole number",
    "seed": "the seed must be a whole number",
    "style": "the style must be free-response or five-choice",
    "printed": "what to print must be all, questions, key or solutions",
}
_ORDER = TypeAdapter(Order)


@blueprint.route("", methods=["GET", "POST"])
@allow(anyone)
def index() -> ResponseReturnValue:
    page = {"back": ("Practice", url_for("practice.index")), "choosing": True}
    upload = request.files.get("file")
    if request.method == "POST" and not upload:
        # The form is posted for the sake of its upload. Without one, the file has an address.
        fields = {name: request.form.get(name) for name in ("source", *_FIELDS, "save")}
        return redirect(url_for(".index", **fields), 303)  # type: ignore[arg-type]
    try:
        source = read_set_file(upload.read(MAX_BYTES + 1)) if upload else _chosen()
    except InputError as error:
        return _form(page, error)
    return _file_or_form(source, page)


def export_page(problem_set: ProblemSet, back: tuple[str, str]) -> ResponseReturnValue:
    """The form for this set, or the file once the form has been sent to the same path by GET.

    `back` is a link's label and address. The file holds the keys: the caller must guard it.
    """
    return _file_or_form(problem_set, {"back": back, "problem_set": problem_set})


def _chosen() -> Source:
    slug = request.args.get("source", _FIRST_SOURCE)
    if source := bundled(slug):
        return source
    raise InputError(f"{quoted(slug)} is not a family or a bundled set")


def _file_or_form(source: Source, page: dict[str, object]) -> ResponseReturnValue:
    if "format" not in request.values:
        return _form(page)
    try:
        return _file(source, _order())
    except InputError as error:
        return _form(page, error)


def _order() -> Order:
    try:
        return _ORDER.validate_python(request.values.to_dict())
    except ValidationError as error:
        raise InputError(_FIELDS[str(error.errors()[0]["loc"][0])]) from None


def _file(source: Source, order: Order) -> Response:
    ending, media_type = _FILES[order.format]
    on_paper = order.format == "html"
    name = secure_filename(source.title).lower().replace("_", "-")[:60] or "problems"
    if on_paper and order.printed != "all":
        name += f"-{order.printed}"
    response = send_file(
        io.BytesIO(write(source, order, BROWSER)),
        media_type,
        as_attachment=not on_paper or "save" in request.values,
        download_name=name + ending,
    )
    response.headers["Cache-Control"] = "no-store"
    if on_paper:
        response.headers["Content-Security-Policy"] = f"{handout.policy()}; frame-ancestors 'none'"
    return response


def _form(page: dict[str, object], error: InputError | None = None) -> ResponseReturnValue:
    # Anyone can export a bundled set, so a seed that students could guess would give them the key.
    defaults = asdict(Order("html", seed=secrets.randbelow(1_000_000_000)))
    return render_template(
        "exports/form.html",
        values={"source": _FIRST_SOURCE, **defaults, **request.values.to_dict()},
        problem=error and capitalised(str(error)),
        families=families(),
        sets=bundled_sets(),
        limits=BROWSER,
        **page,
    ), 422 if error else 200
