"""Making an assignment: its terms, its list of problems, and its set file."""

from flask import Response, flash, g, request, url_for
from flask.typing import ResponseReturnValue

from prunecv.blocks.notation import counted
from prunecv.catalogue.families import families
from prunecv.catalogue.sets import (
    MAX_BYTES,
    Problem,
    ProblemSet,
    bundled_sets,
    read_set_file,
    write_set,
)
from prunecv.classroom import (
    assignment_pages,
    assignments,
    clocks,
    consequences,
    pooling,
    pools,
    problems,
)
from prunecv.classroom.assignments import Terms
from prunecv.lessons import outline
from prunecv.parsing.errors import InputError
from prunecv.questions.expanding import at_key
from prunecv.web import who
from prunecv.web.access import allow
from prunecv.web.classroom.problems import warnings_for
from prunecv.web.classroom.shared import (
    ASSIGNMENT,
    CLASS,
    GET_AND_POST,
    blueprint,
    edit_class,
    here,
    read_timed_form,
)
from prunecv.web.downloads import attachment
from prunecv.web.exports import export_page
from prunecv.web.forms import form_page, on_post, pressed, uploaded, whole
from prunecv.web.picker import first_set, picker
from prunecv.web.rules import teacher

_SECONDS_TO_TRY = 4
_NO_POOLS = "# A set has no pools, so this one holds every problem of the test's pools.\n"


def _chosen() -> tuple[Problem, ...]:
    kind, _, slug = request.form.get("source", "").partition(":")
    if kind == "set" and slug in bundled_sets():
        return bundled_sets()[slug].problems
    return (Problem(families()[slug].title, families()[slug]),) if slug in families() else ()


@blueprint.route(f"{CLASS}/assignments/new", methods=GET_AND_POST)
@allow(teacher)
def new_assignment(class_id: int) -> ResponseReturnValue:
    def act() -> str:
        chosen = read_timed_form(Terms)
        with edit_class() as edit:
            new = assignments.create(edit, **dict(chosen))
            problems.append(edit, new, _chosen())
        return url_for(".assignment", assignment_id=new)

    usual = Terms.model_construct(title="")
    sets = {
        title: [
            (f"set:{slug}", f"Set of {len(it.problems)}: {it.title}") for slug, it in own.items()
        ]
        for title, own in (
            *((chapter.title, chapter.sets) for chapter in outline.chapters().values()),
            ("Across chapters", outline.general_sets()),
        )
        if own
    }
    return form_page(
        "assignments/new.html", on_post(act), terms=usual, sets=sets, first=f"set:{first_set()}"
    )


@blueprint.route(f"{ASSIGNMENT}/terms", methods=GET_AND_POST)
@allow(teacher)
def terms(class_id: int, assignment_id: int) -> ResponseReturnValue:
    def act() -> str:
        with edit_class() as edit:
            chosen = dict(read_timed_form(Terms))
            assignments.update(edit, assignment_id, anyway="anyway" in request.form, **chosen)
            said = consequences.of_reopening(edit, assignment_id)
        flash(f"The assignment is saved.{said}")
        return url_for(".assignment")

    started = assignment_pages.has_started(who.store(), g.assignment)
    return form_page("assignments/terms.html", on_post(act), terms=g.assignment, started=started)


def _uploaded_set() -> ProblemSet:
    data = uploaded(MAX_BYTES)
    if data is None:
        raise InputError("Choose a file first.")
    try:
        problem_set = read_set_file(data)
        drawn = [pair for pair in enumerate(problem_set.problems, start=1) if not pair[1].fixed]
        for number, problem in drawn:
            with at_key(f"problem {number}"):
                warnings = warnings_for(problem, _SECONDS_TO_TRY / len(drawn))
            for warning in warnings[:2]:
                flash(f"Problem {number}. {warning}")
        return problem_set
    except InputError as error:
        raise InputError(f"The file was not added: {error}") from None


@blueprint.route(ASSIGNMENT, methods=GET_AND_POST)
@allow(teacher)
def assignment(class_id: int, assignment_id: int) -> ResponseReturnValue:
    listed = assignment_pages.problem_list(who.store(), g.assignment)
    rows = listed.rows

    def act() -> str:
        new = _uploaded_set().problems if pressed() == "upload" else _chosen()
        row = next((each for each in rows if each.id == whole(request.form.get("problem"))), None)
        said, onward = "", here()
        with edit_class() as edit:
            match pressed():
                case "publish" | "withdraw" as wanted:
                    anyway, is_shown = "anyway" in request.form, wanted == "publish"
                    assignments.update(edit, assignment_id, anyway=anyway, published=is_shown)
                    if is_shown:
                        said = consequences.of_publishing(edit, assignment_id)
                    else:
                        said = "It is a draft again."
                case "release":
                    assignments.set_closed(edit, assignment_id, True)
                    said = "It is closed. Each student who has finished has their solutions."
                case "reopen":
                    assignments.set_closed(edit, assignment_id, False)
                    reopened = consequences.of_reopening(edit, assignment_id)
                    said = f"Its own times apply again.{reopened}"
                case "shorten":
                    count = clocks.shorten(edit, assignment_id)
                    said = f"Shortened {counted(count, 'running clock')}."
                case "up" | "down" | "remove" as wanted if row:
                    pooling.rearrange(
                        edit, assignment_id, row.id, {"up": -1, "down": 1}.get(wanted)
                    )
                    onward += "#problems" if wanted == "remove" else f"#problem-{row.id}"
                case "delete":
                    assignments.delete(edit, assignment_id, request.form.get("confirm", "").strip())
                    said, onward = "The assignment has been deleted.", url_for(".show")
                case _:
                    problems.append(edit, assignment_id, new)
                    said = f"Added {counted(len(new), 'problem')}."
        if said:
            flash(said)
        return onward

    refusal = on_post(act)
    entries = [
        (row, it := problems.problem(row), warnings_for(it) if it.fixed else []) for row in rows
    ]
    return form_page(
        "assignments/show.html",
        refusal,
        entries=entries,
        total=problems.total(rows),
        length=pools.paper_length(rows),
        started=listed.started,
        picker=picker(entries[-1][1].family.slug if entries else first_set()),
        overruns=assignment_pages.overruns(who.store(), g.assignment),
        now=who.store().now(),
    )


@blueprint.get(f"{ASSIGNMENT}/set.toml")
@allow(teacher)
def set_file(class_id: int, assignment_id: int) -> Response:
    rows = assignment_pages.counted_problems(who.store(), g.assignment)
    text = _NO_POOLS * bool(pools.among(rows)) + write_set(problems.as_set(g.assignment, rows))
    return attachment(text.encode(), g.assignment.title, "toml", "application/toml")


@blueprint.get(f"{ASSIGNMENT}/export")
@allow(teacher)
def export(class_id: int, assignment_id: int) -> ResponseReturnValue:
    rows = assignment_pages.counted_problems(who.store(), g.assignment)

    def one_paper(seed: int) -> ProblemSet:
        return problems.as_set(g.assignment, pools.deal(rows, False, f"export/{seed}"))

    return export_page(
        problems.as_set(g.assignment, rows),
        back=(g.assignment.title, url_for(".assignment")),
        style="five-choice" if g.assignment.five_choices else "free-response",
        one_paper=one_paper if pools.among(rows) else None,
    )
