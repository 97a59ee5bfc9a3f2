"""The calculators' one route. They store nothing, so they need no token."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import urlencode
from zlib import crc32

from flask import (
    Blueprint,
    Response,
    abort,
    jsonify,
    make_response,
    redirect,
    render_template,
    request,
)
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import CombinedMultiDict, MultiDict

from prunecv.calculators.catalogue import CALCULATORS
from prunecv.calculators.model import Calculator, Report, Result
from prunecv.calculators.options import Options
from prunecv.reading.errors import InputError
from prunecv.reading.tables import Table
from prunecv.web.access import allow, anyone
from prunecv.web.attempt import Attempt, read_attempt
from prunecv.web.draft import Draft, read_draft
from prunecv.web.grid import Grid
from prunecv.web.pages import is_htmx, wants_json

# Proxies commonly refuse a request line of more than 8 kB, and the Referer repeats it.
MAX_LINK_CHARACTERS = 4_000

blueprint = Blueprint("calculators", __name__, url_prefix="/calculators")


@dataclass
class Outcome:
    """As far as reading and calculating got."""

    table: Table | None = None
    result: Result | None = None
    report: Report | None = None
    attempt: Attempt | None = None
    error: InputError | None = None


def address(calculator: Calculator, table: str, options: Mapping[str, str], **more: str) -> str:
    """The link to share, which leaves out the options that are at their defaults."""
    chosen = {
        option.name: options[option.name]
        for option in calculator.options
        if options.get(option.name, "") not in ("", option.default)
    }
    query = urlencode({"table": table, **chosen, **more}, safe=",")
    return f"{request.script_root}/calculators/{calculator.slug}?{query}"


@blueprint.get("")
@allow(anyone)
def index() -> str:
    return render_template("calculators/index.html", calculators=CALCULATORS.values())


@blueprint.route("/<slug>", methods=["GET", "POST"])
@allow(anyone)
def show(slug: str) -> ResponseReturnValue:
    calculator = CALCULATORS.get(slug) or abort(404)
    fields: MultiDict[str, str] = request.args
    if request.method == "POST":
        # A script may post the table and put the options in the address.
        fields = CombinedMultiDict([request.form, request.args]) if request.args else request.form
    draft = read_draft(calculator, fields)
    if "stay" in fields:  # The learner is typing, and the focus stays with them.
        draft = replace(draft, focus="")
    outcome = _calculate(calculator, draft)
    if wants_json():
        if not {"table", "file", "example"} & {*fields, *request.files}:
            outcome.error = InputError("Send a table, as “table” (text) or “file” (an upload).")
        reply = _json_reply(outcome)
    else:
        reply = _page_reply(calculator, draft, outcome, fields)
    reply.headers["Vary"] = "Accept, HX-Request"
    return reply


def _calculate(calculator: Calculator, draft: Draft) -> Outcome:
    outcome = Outcome()
    source = calculator.source(draft.text)
    try:
        outcome.table = source.as_typed if calculator.layout.row else None
        outcome.result = calculator.solve(source, Options.read(calculator.options, draft.options))
    except InputError as error:
        outcome.error = error
    if draft.problem:
        outcome.error, outcome.result = draft.problem, None
    return outcome


def _json_reply(outcome: Outcome) -> Response:
    if outcome.error or not outcome.result:
        return make_response(jsonify(error=str(outcome.error)), 422)
    answer = outcome.result.as_json()
    return make_response(jsonify(answer), 422 if "error" in answer else 200)


def _page_reply(
    calculator: Calculator, draft: Draft, outcome: Outcome, fields: Mapping[str, str]
) -> Response:
    link = _link(calculator, draft)
    fields = _still_valid(draft, fields)
    if link and not is_htmx() and fields.get("edit") == "calculate" and not _answers(fields):
        return make_response(redirect(link, 303))
    _work(draft, outcome, fields)
    live = is_htmx() and (fields.get("edit") == "type" or "act" in fields)
    if is_htmx() and "act" in fields and outcome.attempt:
        return make_response(render_template("practice/update.html", attempt=outcome.attempt))
    grid = draft.grid or (outcome.table and Grid.of(outcome.table))
    invalid = grid.locate(outcome.error.place) if grid and outcome.error else ""
    page = "result" if live else "workspace" if is_htmx() else "page"
    body = render_template(
        f"calculators/{page}.html",
        calculator=calculator,
        calculators=CALCULATORS.values(),
        draft=draft,
        outcome=outcome,
        link=link,
        invalid=invalid,
        subject=_subject(draft) if outcome.attempt else "",
        grid=grid if grid and grid.fits and not draft.as_text else None,
        # While the table is unreadable or the result is shown, the learner's answers wait here.
        kept=[] if outcome.attempt else _answers(fields),
    )
    reply = make_response(body, 422 if outcome.error else 200)
    if is_htmx():
        reply.headers["HX-Retarget"] = "#result" if live else "#workspace"
        # Typing replaces the address. A button's edit adds one, so that Back undoes it.
        header = "HX-Replace-Url" if live else "HX-Push-Url"
        reply.headers[header] = link or f"{request.script_root}{request.path}#long"
    return reply


def _subject(draft: Draft) -> str:
    """A fingerprint of the calculation that "let me try first" asks about."""
    return f"{crc32(repr((draft.text, draft.options)).encode()):x}"


def _still_valid(draft: Draft, fields: Mapping[str, str]) -> Mapping[str, str]:
    """Hints and the solution close when the calculation changes; a new table clears answers too."""
    if "act" in fields or "subject" not in fields or fields["subject"] == _subject(draft):
        return fields
    stale = ("solved", "hints", *(("part-", "checked-") if draft.is_new else ()))
    return {name: fields[name] for name in fields if not name.startswith(stale)}


def _link(calculator: Calculator, draft: Draft) -> str | None:
    if len(draft.text) > MAX_LINK_CHARACTERS or draft.problem:
        return None
    more = {"try": "1"} if draft.trying else {}
    if draft.as_text:
        more["view"] = "text"
    link = address(calculator, draft.text, draft.options, **more)
    return link if len(link) <= MAX_LINK_CHARACTERS else None


def _answers(fields: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(name, fields[name]) for name in fields if name.startswith("part-") and fields[name]]


def _work(draft: Draft, outcome: Outcome, fields: Mapping[str, str]) -> None:
    if outcome.result is None:
        return
    if not draft.trying:
        outcome.report = outcome.result.report()
        return
    try:
        outcome.attempt = read_attempt(outcome.result.questions(), fields)
    except InputError as error:
        outcome.error = error
