"""The study plan: its form, today's list, the calendar and the placement test."""

from functools import cache, partial

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from prunecv.catalogue.families import families
from prunecv.lessons import lesson_for
from prunecv.study.people import digest
from prunecv.study.plan import calendar_file, choices, outlook, placement
from prunecv.study.plan.tasks import Task
from prunecv.web import who
from prunecv.web.access import allow, anyone
from prunecv.web.downloads import attachment
from prunecv.web.forms import form_page, on_post, pressed, read_form, whole
from prunecv.web.review import to_task, todays_list

blueprint = Blueprint("plan", __name__, url_prefix="/plan")

WEEKS_A_PAGE = 13


@blueprint.app_template_global()
def task_url(task: Task, *, external: bool = False) -> str:
    if task.kind == "lesson":
        return url_for("lessons.show", slug=task.slug, _external=external)
    if task.kind == "mock":
        return url_for("mock.index", questions=task.questions, _external=external)
    return url_for("plan.exercise", slug=task.slug, _external=external)


def _save() -> str:
    if pressed() != "drop":
        choices.save(who.store(), who.saver(), read_form(choices.Choices), who.visitor_bytes())
        flash("Your plan is saved.")
    elif person := who.person():
        choices.drop_date(who.store(), person)
        flash("You have no exam date now. Your progress is kept.")
    return url_for(".index")


@blueprint.route("", methods=["GET", "POST"])
@allow(anyone)
def index() -> ResponseReturnValue:
    who.visitor_token()
    problem, today = on_post(_save), todays_list()
    ahead = today and outlook.of(who.store(), today)
    weeks = ahead.weeks if ahead else []
    pages = max(1, -(-len(weeks) // WEEKS_A_PAGE))
    number = min(whole(request.args.get("page")) or 1, pages)
    minutes = today.records.minutes if today else choices.USUAL_MINUTES
    return form_page(
        "plan/index.html" if ahead else "plan/start.html",
        problem,
        today=today,
        outlook=ahead,
        weeks=weeks[(number - 1) * WEEKS_A_PAGE :][:WEEKS_A_PAGE],
        number=number,
        pages=pages,
        minutes=dict(zip(choices.WEEKDAYS, minutes, strict=True)),
        placement=placement,
        families=families(),
        lesson_for=lesson_for,
    )


@blueprint.get("/days/<day>")
@allow(anyone)
def day(day: str) -> ResponseReturnValue:
    """A later day's tasks. Today's are on the plan itself, and a day that has passed has none."""
    today = todays_list()
    ahead = today and outlook.of(who.store(), today)
    later = {each.day.isoformat(): each for each in ahead.days[1:]} if ahead else {}
    if day not in later:
        return redirect(url_for(".index"))
    return render_template("plan/day.html", planned=later[day])


@blueprint.get("/next")
@allow(anyone)
def next_task() -> ResponseReturnValue:
    today = todays_list()
    return redirect(task_url(today.to_do[0]) if today and today.to_do else url_for(".index"))


@blueprint.get("/exercise/<slug>")
@allow(anyone)
def exercise(slug: str) -> ResponseReturnValue:
    return to_task(families().get(slug) or abort(404), todays_list(), "/plan/next")


@blueprint.post("/skip")
@allow(anyone)
def skip() -> ResponseReturnValue:
    asked = read_form(choices.Skipping)
    if person := who.person():
        choices.skip(who.store(), person, asked, who.visitor_bytes())
    page = "home.index" if request.form.get("back") == "home" else ".index"
    return redirect(url_for(page, _anchor=asked.item), 303)


@blueprint.post("/placement")
@allow(anyone)
def place() -> ResponseReturnValue:
    paper_id = placement.begin(who.store(), who.saver(), who.visitor_bytes())
    return redirect(url_for("papers.resume", paper_id=paper_id), 303)


@blueprint.get("/calendar.ics")
@allow(anyone)
def calendar() -> ResponseReturnValue:
    today = todays_list()
    if not (today and (ahead := outlook.of(who.store(), today)) and ahead.minutes):
        flash("There is no work to put in a calendar. Choose an exam date that is still to come.")
        return redirect(url_for(".index"))
    file = calendar_file.ics(
        ahead.days,
        digest(f"{request.host}/{today.records.person.id}")[:16],
        who.store().now(),
        url_for(".index", _external=True),
        cache(partial(task_url, external=True)),
    )
    return attachment(file, "prunecv-plan", "ics", "text/calendar")
