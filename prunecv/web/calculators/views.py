"""The calculators' one route."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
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

from prunecv.calculators.model import READ, Calculator, Report, Result
from prunecv.calculators.options import Options
from prunecv.catalogue.calculators import CALCULATORS, by_topic, chapter_of
from prunecv.lessons import outline
from prunecv.parsing.errors import InputError
from prunecv.parsing.readings import AmbiguityError, Readings
from prunecv.parsing.tables import Table
from prunecv.web.access import allow, anyone
from prunecv.web.attempt import unsaved_page
from prunecv.web.calculators import answers, leftovers, menus
from prunecv.web.calculators.draft import Draft, read_draft
from prunecv.web.calculators.grid import Grid
from prunecv.web.calculators.links import kept_in_tab, share_link
from prunecv.web.pages import is_htmx, wants_json
from prunecv.work.pages import Page

blueprint = Blueprint("calculators", __name__, url_prefix="/calculators")


@dataclass
class Outcome:
    """What came of a request, as far as reading and calculating got."""

    readings: Readings
    table: Table | None = None
    result: Result | None = None
    report: Report | None = None
    attempt: Page | None = None
    error: InputError | None = None

    @property
    def is_asking(self) -> bool:
        return isinstance(self.error, AmbiguityError)


@blueprint.get("")
@allow(anyone)
def index() -> str:
    return render_template("calculators/index.html", topics=by_topic())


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
        if not {"table", "packed", "file", "example"} & {*fields, *request.files}:
            outcome.error = InputError("Send a table, as “table” (text) or “file” (an upload).")
        reply = _json_reply(draft, outcome)
    else:
        reply = _page_reply(calculator, draft, outcome, fields)
    reply.headers["Vary"] = "Accept, HX-Request"
    return reply


def _calculate(calculator: Calculator, draft: Draft) -> Outcome:
    source = draft.source(calculator)
    outcome = Outcome(source.readings)
    try:
        outcome.table = source.as_typed if calculator.layout.row else None
        outcome.result = calculator.solve(source, Options.read(calculator.options, draft.options))
    except InputError as error:
        outcome.error = error
    if draft.problem:
        outcome.error, outcome.result = draft.problem, None
    return outcome


def _json_reply(draft: Draft, outcome: Outcome) -> Response:
    readings = {"readings": menus.as_json(outcome.readings)}
    if outcome.error or not outcome.result:
        return make_response(
            jsonify(error=str(outcome.error), **(readings if outcome.is_asking else {})), 422
        )
    answer = outcome.result.as_json() | readings
    if draft.file and draft.file.sheet:
        answer["sheet"] = draft.file.sheet
    return make_response(jsonify(answer), 422 if "error" in answer else 200)


def _page_reply(
    calculator: Calculator, draft: Draft, outcome: Outcome, fields: Mapping[str, str]
) -> Response:
    link = _link(calculator, draft, outcome)
    fields = _still_valid(draft, outcome, fields)
    is_plain = not (is_htmx() or draft.problem or draft.notice or answers.waiting(fields, "part-"))
    if link and is_plain and fields.get("edit") == "calculate":
        return make_response(redirect(link, 303))
    fields, asked = _work(draft, outcome, fields)
    live = is_htmx() and (fields.get("edit") == "type" or "act" in fields)
    if is_htmx() and "act" in fields and outcome.attempt:
        return make_response(render_template("work/update.html", work=outcome.attempt))
    grid = draft.grid or (Grid.of(outcome.table) if outcome.table else None)
    if not draft.problem and draft.text.strip() in ("", calculator.layout.blank):
        outcome.error = None  # Nothing is wrong yet.
        grid = draft.grid or (Grid.from_text(calculator.layout.blank) if grid else None)
    invalid = grid.locate(outcome.error.place) if grid and outcome.error else ""
    shown = grid if grid and grid.fits and not draft.as_text else None
    page = "result" if live else "workspace" if is_htmx() else "page"
    body = render_template(
        f"calculators/{page}.html",
        calculator=calculator,
        chapter=outline.chapters()[chapter_of()[calculator.slug]],
        draft=draft,
        outcome=outcome,
        link=link,
        invalid=invalid,
        grid=shown,
        live=live,
        # A posted table gets an address, so that neither a reload nor a copy shows the example.
        address=""
        if is_htmx() or request.method == "GET"
        else link or kept_in_tab(is_new_entry=True),
        notices=_notices(calculator, draft, grid),
        menus=menus.menus(outcome.readings, is_asking=outcome.is_asking),
        kept=[
            ("subject", _subject(draft, outcome) if outcome.attempt else ""),
            ("origin", draft.origin.slug if draft.origin else ""),
            ("lines", "" if shown and draft.grid else leftovers.fingerprint(draft.text)),
            ("asked", asked),
            *menus.unseen(
                outcome.readings, is_asking=outcome.is_asking, is_unfinished=not outcome.result
            ),
            *answers.waiting(fields, answers.SPARE),
            # While the table is unreadable or the result is shown, the learner's answers wait here.
            *([] if outcome.attempt else answers.waiting(fields, "part-")),
        ],
    )
    reply = make_response(body, 422 if outcome.error else 200)
    if is_htmx():
        reply.headers["HX-Retarget"] = "#result" if live else "#workspace"
        # Typing replaces the address. A button's edit adds one, so that Back undoes it.
        is_new_entry = not live or draft.is_new
        header = "HX-Push-Url" if is_new_entry and "long" not in fields else "HX-Replace-Url"
        reply.headers[header] = link or kept_in_tab(is_new_entry=header == "HX-Push-Url")
    return reply


def _notices(calculator: Calculator, draft: Draft, grid: Grid | None) -> list[str]:
    notices = [draft.notice, *(draft.file.notes if draft.file else ())]
    if draft.origin and draft.text.replace("\r\n", "\n") != draft.origin.table:
        notices.append(leftovers.leftover_notice(calculator, draft.origin, grid, draft.options))
    return list(filter(None, notices))


def _subject(draft: Draft, outcome: Outcome) -> str:
    """A fingerprint of the calculation that "let me try first" asks about."""
    readings = [each.value for each in outcome.readings.made.values()]
    return f"{crc32(repr((draft.text, draft.options, readings)).encode()):x}"


def _still_valid(draft: Draft, outcome: Outcome, fields: Mapping[str, str]) -> Mapping[str, str]:
    """The fields that outlast this change.

    Hints and the solution close when the calculation changes; a new table clears answers too.
    """
    if "act" in fields or "subject" not in fields or fields["subject"] == _subject(draft, outcome):
        return fields
    stale = ("solved", "hints", *(("part-", "checked-", answers.SPARE) if draft.is_new else ()))
    return {name: fields[name] for name in fields if not name.startswith(stale)}


def _link(calculator: Calculator, draft: Draft, outcome: Outcome) -> str | None:
    readings = outcome.readings
    needed = readings.for_link()
    if not outcome.result:
        needed |= {name: sent for name, sent in readings.given.items() if name not in readings.made}
    more = {READ + name: sent for name, sent in needed.items()}
    if draft.trying:
        more["try"] = "1"
    if draft.as_text:
        more["view"] = "text"
    return share_link(calculator, draft.text, draft.options, **more)


def _work(
    draft: Draft, outcome: Outcome, fields: Mapping[str, str]
) -> tuple[Mapping[str, str], str]:
    """Fills in the report or the attempt. It gives the fields, and the questions asked."""
    if outcome.result and not draft.trying:
        outcome.report = outcome.result.report()
    elif outcome.result:
        try:
            exercise = outcome.result.questions()
        except InputError as error:
            outcome.error = error
        else:
            marks = answers.question_marks(exercise)
            fields = answers.following_questions(fields, marks)
            outcome.attempt = unsaved_page(exercise, fields)
            return fields, " ".join(marks)
    return fields, fields.get("asked", "")
