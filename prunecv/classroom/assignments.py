"""Assignments and their terms: creating, changing, publishing and copying them."""

from collections.abc import Callable, Collection
from datetime import date, datetime
from types import SimpleNamespace
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, Field, model_validator
from sqlalchemy import Connection, select

from prunecv.classroom import categories, pools, times, windows
from prunecv.classroom.accounts import Line
from prunecv.classroom.record import Edit
from prunecv.classroom.release import Schedule, content_of, has_come
from prunecv.classroom.times import WallTime
from prunecv.parsing.addresses import checked_ranges
from prunecv.parsing.errors import ConfirmationError, InputError, check_count
from prunecv.store.database import Record, add, change, find
from prunecv.store.scrubbing import note_erasure
from prunecv.store.tables import assignments, papers, problems, students, teachers
from prunecv.store.term_tables import code_tries

MAX_ASSIGNMENTS = 200
TIMES = ("opens_at", "due_at", "late_until", "release_at")


class Terms(BaseModel):
    title: Line
    notes: str = Field(default="", max_length=2_000, title="Instructions")
    kind: Literal["homework", "test"] = "homework"
    opens_at: WallTime | None = Field(default=None, title="Opens")
    due_at: WallTime | None = Field(default=None, title="Due")
    late_until: WallTime | None = Field(default=None, title="Late work until")
    late_percent: int = Field(default=50, ge=0, le=100, title="Late credit")
    release_at: WallTime | None = Field(default=None, title="Solutions from")
    tries: int = Field(default=3, ge=1, le=20, title="Tries for each part")
    hints: bool = True
    minutes: int = Field(default=50, ge=1, le=1_440, title="Time limit")
    five_choices: bool = False
    open_book: bool = Field(default=False, title="Open book")
    shuffle_order: bool = Field(default=False, title="Shuffled order")
    shuffle_choices: bool = Field(default=False, title="Shuffled choices")
    access_code: Line = Field(default="", title="Access code")
    room: Annotated[str, Field(max_length=1_000), AfterValidator(checked_ranges)] = Field(
        default="", title="Exam room"
    )

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        closes = self.late_until or self.due_at
        if self.late_until and not (self.due_at and self.due_at < self.late_until):
            raise ValueError("Late work needs a due time, and must end after it.")
        if self.opens_at and (end := self.due_at or self.release_at) and end <= self.opens_at:
            raise ValueError("It must open before it is due.")
        if closes and self.release_at and self.release_at < closes:
            raise ValueError("Solutions cannot be released while answers are still accepted.")
        return self


def of_class(connection: Connection, class_id: int) -> list[Record]:
    order = (assignments.c.due_at.asc().nulls_last(), assignments.c.id)
    return list(
        connection.execute(select(assignments).filter_by(class_id=class_id).order_by(*order))
    )


def is_started(connection: Connection, assignment: Record) -> bool:
    """Whether a student has opened it. An instructor's own view of it does not count."""
    theirs = select(papers.c.id).join(students, students.c.person_id == papers.c.person_id)
    query = theirs.where(
        papers.c.assignment_id == assignment.id, students.c.class_id == assignment.class_id
    )
    return connection.execute(query.limit(1)).first() is not None


def clear_previews(connection: Connection, assignment: Record) -> None:
    staff = select(teachers.c.person_id).filter_by(class_id=assignment.class_id)
    connection.execute(
        papers.delete().filter_by(assignment_id=assignment.id).where(papers.c.person_id.in_(staff))
    )


def create(edit: Edit, **columns: object) -> int:
    check_count(len(of_class(edit.connection, edit.klass.id)) + 1, "assignments", MAX_ASSIGNMENTS)
    return add(edit.connection, assignments, class_id=edit.klass.id, **columns)


def _described(name: str, value: Any, zone: str) -> str:
    if name in TIMES:
        return times.moment(value, zone) if value else "none"
    return {True: "on", False: "off"}[value] if isinstance(value, bool) else str(value) or "none"


def update(edit: Edit, assignment_id: int, *, anyway: bool = False, **columns: object) -> None:
    """Changes an assignment.

    A new due time undoes an early closing. `anyway` accepts a time that has passed.
    """
    old, zone = edit.assignment(assignment_id), edit.klass.time_zone
    new = {name: value for name, value in columns.items() if getattr(old, name) != value}
    if not new:
        return
    if is_started(edit.connection, old):
        if new.keys() & {"kind", "five_choices", "published"}:
            raise InputError("Students have started, so its kind is fixed and it stays published.")
        for name in sorted(new.keys() - {"title", "notes"}):
            before, after = (
                _described(name, value, zone) for value in (getattr(old, name), new[name])
            )
            label = Terms.model_fields[name].title or name.capitalize()
            edit.note(f"{label}: from {before} to {after}", assignment_id=assignment_id)
    if new.get("kind") == "homework":
        _check_no_pools(edit, old)
    if "access_code" in new:
        edit.connection.execute(code_tries.delete().filter_by(assignment_id=assignment_id))
    if new.get("published") and not find(edit.connection, problems, assignment_id=assignment_id):
        raise InputError("Add a problem before you publish it.")
    if new.get("published") and gives_away(edit, old):
        raise InputError(
            "This follow-up would give away something that is not yet released to every student. "
            "Publish it after that."
        )
    if new.keys() & {"due_at", "late_until"}:
        new["closed_at"] = None
    if not anyway:
        _check_not_past(edit, old, SimpleNamespace(**old._asdict() | new))
    _apply(edit, old, **new)
    check_sections(edit, edit.assignment(assignment_id))


def publish_all(edit: Edit, wanted: Collection[int]) -> int:
    """Publishes those of the class's drafts, or none if one is refused, and gives their number."""
    every = of_class(edit.connection, edit.klass.id)
    drafts = [each for each in every if each.id in wanted and not each.published]
    if not drafts:
        raise InputError("Tick the drafts to publish.")
    for draft in drafts:
        try:
            update(edit, draft.id, published=True)
        except InputError as error:
            raise InputError(
                f"Nothing was published, because of “{draft.title}”. {error}"
            ) from None
    return len(drafts)


def _check_no_pools(edit: Edit, assignment: Record) -> None:
    if pools.among(
        edit.connection.execute(select(problems).filter_by(assignment_id=assignment.id))
    ):
        raise InputError("Only a timed test can have pools. Undo them first.")


def check_sections(edit: Edit, assignment: Record) -> None:
    """Refuses times that leave a section none to work in, or that release solutions during it."""
    unclosed = SimpleNamespace(**assignment._asdict() | {"closed_at": None})
    timed = windows.of_sections(edit.connection, edit.klass.id).get(assignment.id, {})
    for name, own in timed.items():
        theirs = windows.window(unclosed, own)
        if theirs.opens and theirs.due and theirs.due <= theirs.opens:
            raise InputError(f"For section {name}, it must open before it is due.")
        if assignment.release_at and theirs.closes and assignment.release_at < theirs.closes:
            raise InputError(f"Solutions cannot be released while section {name} can still answer.")


def _apply(edit: Edit, old: Record, **new: object) -> None:
    change(edit.connection, assignments, old.id, **new)
    clear_previews(edit.connection, old)
    windows.refresh(edit.connection, old.id, edit.now)


def _check_not_past(edit: Edit, old: Record, new: SimpleNamespace) -> None:
    """Asks before accepting a due time that has passed.

    A mistyped date would release the solutions, which cannot be undone.
    """
    before, after = windows.window(old), windows.window(new)
    if not (new.published and after.due and after.due < edit.now):
        return
    passed = f"Its due time, {times.moment(after.due, edit.klass.time_zone)}, has passed."
    button = "Save it anyway" if old.published else "Publish it anyway"
    if after.is_closed(edit.now) and not (old.published and before.is_closed(edit.now)):
        shown = not new.release_at or new.release_at <= edit.now
        cost = ", and its solutions will be released for good" * shown
        raise ConfirmationError(f"{passed} It will be closed at once{cost}.", button)
    if not old.published:
        raise ConfirmationError(f"{passed} Every answer will earn {new.late_percent}%.", button)


def gives_away(edit: Edit, follow_up: Record) -> bool:
    """Whether it would name a mistake in an unreleased test, or ask an unreleased question."""
    source = follow_up.source_id and find(edit.connection, assignments, id=follow_up.source_id)
    if not source:
        return False
    schedule = Schedule(edit.connection, edit.klass.id)
    if source.kind == "test" and not has_come(schedule.for_everyone(source), edit.now):
        return True
    theirs = [row for row in schedule.problems.values() if row.assignment_id == follow_up.id]
    return any(
        twin.assignment_id == source.id and not schedule.is_exposed(twin, edit.now)
        for row in theirs
        if content_of(row.entry)
        for twin in schedule.twins(row)
    )


def set_closed(edit: Edit, assignment_id: int, closed: bool) -> None:
    """Closes an assignment early, or undoes that.

    Closing releases it too. Students' own due times, and tests under way, run their course.
    """
    old = edit.assignment(assignment_id)
    if not old.published:
        raise InputError("It is a draft. Publish it first.")
    if closed != bool(old.closed_at):
        _apply(edit, old, closed_at=windows.just_ended(edit.now) if closed else None)
        edit.note("Closed and released" if closed else "Opened again", assignment_id=old.id)


def delete(edit: Edit, assignment_id: int, typed_title: str) -> None:
    old = edit.assignment(assignment_id)
    if is_started(edit.connection, old):
        if typed_title != old.title:
            raise InputError("Students have worked on it. To delete that work, type its title.")
        edit.note(f"Deleted the assignment “{old.title}” and its work")
    edit.connection.execute(assignments.delete().filter_by(id=assignment_id))
    note_erasure(edit.connection)


def copy_all(edit: Edit, source: Record, first_due: date | None) -> int:
    """Copies another class's assignments as drafts, and gives their number.

    Follow-ups, dropped problems and sections' times are left out. Without a day, the copies have
    no times. A class with no categories gets the other's.
    """
    originals = [each for each in of_class(edit.connection, source.id) if each.follows is None]
    first = next((each.due_at for each in originals if each.due_at), None)
    days = (
        (first_due - first.astimezone(ZoneInfo(source.time_zone)).date()).days
        if first and first_due
        else None
    )

    def move(moment: datetime) -> datetime | None:
        zones = source.time_zone, edit.klass.time_zone
        return None if days is None else times.shifted(moment, days, *zones)

    moved_to = categories.copy_all(edit, source.id) | {categories.UNCOUNTED: categories.UNCOUNTED}
    for original in originals:
        copy = copy_one(edit, original, move)
        change(edit.connection, assignments, copy, category_id=moved_to.get(original.category_id))
    return len(originals)


def copy_one(
    edit: Edit, original: Record, move: Callable[[datetime], datetime | None] = lambda _: None
) -> int:
    """Copies an assignment as a draft, and gives its id. `move` gives each time its new value."""
    columns = {name: getattr(original, name) for name in Terms.model_fields}
    copy = create(edit, **columns | {it: columns[it] and move(columns[it]) for it in TIMES})
    kept = select(*problems.c["title", "points", "entry", "pool", "pool_draws"]).filter_by(
        assignment_id=original.id, dropped=False
    )
    for position, row in enumerate(
        edit.connection.execute(kept.order_by(problems.c.position)).all(), 1
    ):
        add(edit.connection, problems, assignment_id=copy, position=position, **row._asdict())
    pools.tidy(edit.connection, copy)
    return copy
