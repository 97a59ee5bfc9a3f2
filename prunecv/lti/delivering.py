"""The calls to one platform: its waiting grades, rosters and columns. Imported when needed."""

import json
import logging
from contextlib import suppress
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime

from pylti1p3.exception import LtiServiceException
from pylti1p3.lineitem import LineItem
from sqlalchemy import select

from prunecv.classroom import problems
from prunecv.lti import courses, links, outbox, rosters
from prunecv.lti.calling import FAILURES, described
from prunecv.lti.launching import Arrival
from prunecv.lti.messages import COLUMNS, READ_COLUMNS, SCORES, Member
from prunecv.lti.services import NoTokenError, Services, column_for
from prunecv.store.database import Record, Store, change, find
from prunecv.store.lti_tables import lti_columns, lti_courses, lti_links, lti_platforms, lti_scores
from prunecv.store.tables import assignments, classes

SYNC_EVERY, SYNC_RETRY = timedelta(hours=1), timedelta(minutes=5)

_USUAL_PAUSE, _LONGEST_PAUSE = timedelta(seconds=30), timedelta(days=1)
# An expired token, a timeout, and a timestamp that the platform's clock has passed.
_PASSING = (401, 408, 409, 425)
# How platforms refuse a column for a link that has been deleted, or that can have none.
_NO_LINK = (400, 404, 412)


def _pause(error: LtiServiceException, now: datetime) -> timedelta | None:
    """How long the platform asks to be left alone. A 403 in Canvas's words for it counts too."""
    reply = error.response
    is_limited = reply.status_code == 429 or (
        reply.status_code == 403 and "rate limit exceeded" in reply.text.lower()
    )
    asked = reply.headers.get("Retry-After", "").strip()
    with suppress(ValueError, TypeError, OverflowError):
        if is_limited or reply.status_code == 503:
            is_span = asked.isdigit()
            wait = timedelta(seconds=int(asked)) if is_span else parsedate_to_datetime(asked) - now
            return min(wait, _LONGEST_PAUSE)
    return _USUAL_PAUSE if is_limited else None


def _is_final(services: Services, error: Exception) -> bool:
    """Acts on a failure, and says whether trying again would be of no use."""
    if not isinstance(error, LtiServiceException):
        return False
    store, status = services.store, error.response.status_code
    if status == 401:
        services.tokens.clear()
    if (pause := _pause(error, store.now())) is not None:
        with store.write() as connection:
            until = store.now() + pause
            change(connection, lti_platforms, services.platform.id, paused_until=until)
        return False
    return not (isinstance(error, NoTokenError) or status in _PASSING or status >= 500)


def send_grades(services: Services) -> None:
    """Sends what is ready. It stops at a failure that may be the whole platform's."""
    store = services.store
    while not store.closed.is_set() and (score := outbox.next_ready(store, services.platform.id)):
        stamp, services.deployment = None, score.deployment
        try:
            services.get_access_token([SCORES])  # Before the lease starts to run.
            if stamp := outbox.claim(store, score):
                services.send(score, stamp)
        except FAILURES as error:
            state = "refused" if _is_final(services, error) else "waiting"
            if stamp := stamp or outbox.claim(store, score):
                outbox.finish(store, score, stamp, state, described(error))
            if state == "waiting":
                return
        else:
            if stamp:
                outbox.finish(store, score, stamp, "sent")


def sync_course(services: Services) -> bool:
    """Reads the roster and columns of a course that is due, and says whether there was one."""
    store, now, paused = services.store, services.store.now(), lti_platforms.c.paused_until
    due = courses.WITH_PLATFORM.join(classes).where(
        lti_platforms.c.id == services.platform.id,
        paused.is_(None) | (paused <= now),
        lti_courses.c.sync_at <= now,
        ~classes.c.archived,
    )
    with store.read() as connection:
        if (course := connection.execute(due.order_by(lti_courses.c.sync_at)).first()) is None:
            return False
    own, lease = lti_courses.update().filter_by(id=course.id), now + SYNC_RETRY
    with store.write() as connection:
        taking = own.filter_by(sync_at=course.sync_at).values(sync_at=lease)
        if not connection.execute(taking).rowcount:
            return True
    faults, services.deployment = [], course.deployment
    for what, step in (("roster", _sync_roster), ("grade columns", _sync_columns)):
        try:
            step(services, course)
        except FAILURES as error:
            _is_final(services, error)
            faults.append(f"The {what} could not be read. {described(error)}")
    with store.write() as connection:
        connection.execute(own.values(problem=" ".join(faults)))
        if not faults:
            connection.execute(own.values(synced_at=now))
            connection.execute(own.filter_by(sync_at=lease).values(sync_at=now + SYNC_EVERY))
    return True


def roster_for(store: Store, arrival: Arrival) -> list[Member] | None:
    """The roster of a launch's course as it is now, or None if it cannot be had."""
    with store.read() as connection:
        row = find(connection, lti_platforms, id=arrival.platform.id)
    url = arrival.launch.roster.context_memberships_url
    if not (url and row) or (row.paused_until and row.paused_until > store.now()):
        return None
    services = Services(store, arrival.platform)
    services.deployment = arrival.launch.deployment
    try:
        with services.caller:
            return services.members(url)
    except FAILURES as error:
        _is_final(services, error)
        logging.getLogger("prunecv").warning("LTI: no roster for a launch. %r", described(error))
        return None


def _sync_roster(services: Services, course: Record) -> None:
    if course.roster_url:
        read_at = services.store.now()
        rosters.sync(services.store, course, services.members(course.roster_url), read_at)


def _new_column(services: Services, course: Record, link: Record) -> list[LineItem]:
    """Nothing, if the platform no longer has the link."""
    with services.store.read() as connection:
        points = problems.total(problems.of(connection, link.assignment_id))
    column = column_for(link.title, points, link.code).set_resource_link_id(link.placement)
    try:
        return [services.add_column(course.columns_url, column)]
    except LtiServiceException as error:
        if isinstance(error, NoTokenError) or error.response.status_code not in _NO_LINK:
            raise
        return []


def _sync_columns(services: Services, course: Record) -> None:
    """Finds the column of each link that has none, and drops one that the platform has deleted.

    A column is made only for a link that has been opened, since a pick may have been cancelled.
    """
    store, granted = services.store, json.loads(course.scopes)
    scope = next((each for each in (COLUMNS, READ_COLUMNS) if each in granted), None)
    own = select(lti_links, assignments.c.title).filter_by(course_id=course.id).join(assignments)
    failing = select(lti_columns).select_from(outbox.SCORES).distinct()
    with store.read() as connection:
        has_column = select(lti_columns).filter_by(link_id=lti_links.c.id).exists()
        bare = connection.execute(own.where(~has_column)).all()
        refused = connection.execute(
            failing.where(lti_links.c.course_id == course.id, lti_scores.c.state == "refused")
        ).all()
    if not (scope and course.columns_url and (bare or refused)):
        return
    listed = services.columns(course.columns_url, scope)
    for link in bare:
        found = [
            each
            for each in listed
            if each.get_resource_id() == link.code
            or (link.placement and each.get_resource_link_id() == link.placement)
        ]
        if not found and link.placement and scope == COLUMNS:
            found = _new_column(services, course, link)
        for url in filter(None, (each.get_id() for each in found)):
            with store.write() as connection:
                links.add_column(connection, link, url)
    if deleted := [it.id for it in refused if it.url not in {each.get_id() for each in listed}]:
        with store.write() as connection:
            connection.execute(lti_columns.delete().where(lti_columns.c.id.in_(deleted)))
