"""Exporting in the browser: the form, and the file that it asks for.

The server stores nothing. The browser's cookie keeps its seed and its last few exports, so that a
key that is printed later matches its paper.
"""

import hmac
import io
import secrets
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from flask import (
    Blueprint,
    Response,
    current_app,
    redirect,
    render_template,
    request,
    send_file,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError
from werkzeug.utils import secure_filename

from prunecv.blocks.notation import capitalised
from prunecv.catalogue.sets import MAX_BYTES, ProblemSet, read_set_file
from prunecv.export import Order, Style, handout, write
from prunecv.export.selection import BROWSER, MOCK_EXAM, Source, bundled, most_versions
from prunecv.parsing.errors import InputError, quoted
from prunecv.web.access import allow, anyone
from prunecv.web.picker import picker

blueprint = Blueprint("exports", __name__, url_prefix="/export")

_OFFERED_SOURCE = "mixed-review"
# What an address with a format and no source gives.
_DEFAULT_SOURCE = "choosing-a-tree"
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
# Enough that neighbours seldom get the same numbers.
_BANK_VERSIONS = 30
_SEEDS = 1_000_000_000
_REMEMBERED = 5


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


def export_page(
    problem_set: ProblemSet,
    back: tuple[str, str],
    style: Style = Order.style,
    one_paper: Callable[[int], ProblemSet] | None = None,
) -> ResponseReturnValue:
    """The form for this set, or the file once the form has been sent to the same path by GET.

    `back` is a link's label and address, and `style` is the one that the form starts with. A test
    with pools has `one_paper`, which gives the problems that a seed draws from them.
    The file holds the keys: the caller must guard it.
    """
    page = {"back": back, "problem_set": problem_set, "style": style, "one_paper": one_paper}
    return _file_or_form(problem_set, page)


def _chosen() -> Source:
    slug = request.args.get("source", _DEFAULT_SOURCE)
    if source := bundled(slug):
        return source
    raise InputError(f"{quoted(slug)} is not a family or a bundled set")


def _file_or_form(source: Source, page: dict[str, Any]) -> ResponseReturnValue:
    if "format" not in request.values:
        return _form(page)
    try:
        order = _order(source)
        if page.get("one_paper") and request.values.get("pools") != "whole":
            source = page["one_paper"](order.seed)
        response = _file(source, order)
    except InputError as error:
        return _form(page, error)
    _remember(source, order)
    return response


def _order(source: Source) -> Order:
    fields: dict[str, object] = dict(request.values.to_dict())
    if fields.get("variants") == "":
        is_bank = fields["format"] in ("moodle", "qti")
        most = most_versions(source, BROWSER, repeats_fixed=False)
        fields["variants"] = min(_BANK_VERSIONS, most) if is_bank else 1
    try:
        return _ORDER.validate_python(fields)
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


def _remember(source: Source, order: Order) -> None:
    if order.format != "html":
        return
    fields: dict[str, object] = {
        "seed": order.seed,
        "variants": order.variants,
        "style": order.style,
    }
    if request.values.get("pools") == "whole":
        fields["pools"] = "whole"
    is_upload = bool(request.files.get("file"))
    slug = None if is_upload else request.values.get("source", _DEFAULT_SOURCE)[:60]
    paper = {"path": request.path, "title": source.title[:40], "source": slug, **fields}
    others = [each for each in session.get("papers", []) if each != paper]
    session["papers"] = [paper, *others][:_REMEMBERED]


def _usual_seed() -> int:
    """Anyone can export a bundled set, so a seed that students could guess would give the key.

    An assignment has the same one in every browser. The public form has one for each browser.
    """
    if request.endpoint == "exports.index":
        return int(session.setdefault("seed", secrets.randbelow(_SEEDS)))
    key = str(current_app.secret_key).encode()
    return int.from_bytes(hmac.digest(key, f"seed {request.path}".encode(), "sha256")) % _SEEDS


def _form(page: dict[str, Any], error: InputError | None = None) -> ResponseReturnValue:
    papers = [each for each in session.get("papers", []) if each["path"] == request.path]
    wanted = request.values.get("source")
    style = page.pop("style", "five-choice" if wanted == MOCK_EXAM else Order.style)
    values = asdict(Order("html", seed=_usual_seed(), style=style))
    values |= {"source": _OFFERED_SOURCE, "variants": "", "pools": "drawn"}
    last: dict[str, Any] = next((each for each in papers if wanted in (None, each["source"])), {})
    values |= {
        name: last[name]
        for name in ("source", "seed", "style", "pools")
        if last.get(name) is not None
    }
    values |= request.values.to_dict()
    body = render_template(
        "exports/form.html",
        values=values,
        problem=error and capitalised(str(error)),
        picker=picker(values["source"]) if "choosing" in page else None,
        limits=BROWSER,
        bank_versions=_BANK_VERSIONS,
        papers=papers,
        **page,
    )
    return body, 422 if error else 200, {"Cache-Control": "no-store"}
