"""A platform's services: grade columns, scores and rosters. It is imported when first needed."""

import json
import re
import secrets
import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any
from urllib.parse import urljoin

from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiServiceException
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector
from requests.structures import CaseInsensitiveDict

from prunecv.lti import keys
from prunecv.lti.calling import Caller
from prunecv.lti.messages import CLAIM, COLUMNS, ROSTER, SCORES, Member
from prunecv.lti.platforms import Platform
from prunecv.parsing.errors import InputError
from prunecv.store.database import Record, Store

_MOST_PAGES = 1_000
# RFC 8288. The parser in requests cuts an address at a semicolon, and minds the case of "next".
_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_NEXT = re.compile(r';\s*rel\s*=\s*("([^"]*\s)?)?next(?![^\s";,])', re.IGNORECASE)
_ROSTER_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
_COLUMNS_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"
_CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


class NoTokenError(LtiServiceException):
    """The platform would not give an access token, which is no fault of any one grade."""


class Services(ServiceConnector):
    """One platform's services, for one thread.

    It keeps its own access tokens. The library would share them between all of an issuer's
    clients, and so between Canvas's schools. A platform may tie a token to a `deployment`, so
    that is set to the course's before each call.
    """

    def __init__(self, store: Store, platform: Platform) -> None:
        self.store, self.platform, self.caller = store, platform, Caller(platform.sites)
        self.deployment = ""
        self.tokens: dict[tuple[str, str], tuple[str, float]] = {}
        super().__init__(Registration(), self.caller)

    def get_access_token(self, scopes: Sequence[str]) -> str:
        scope, now = " ".join(scopes), int(time.time())
        if (kept := self.tokens.get((self.deployment, scope))) and time.monotonic() < kept[1]:
            return kept[0]
        client, key = self.platform.client_id, keys.signing(self.store)
        claims: dict[str, str | int] = {"iss": client, "sub": client, "jti": secrets.token_hex()}
        # The platform's clock may be a minute off, either way.
        claims |= {"aud": self.platform.token_url, "iat": now - 60, "exp": now + 240}
        claims[f"{CLAIM}deployment_id"] = self.deployment
        asked = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self.encode_jwt(
                claims, key.private, {"kid": json.loads(key.jwk)["kid"]}
            ),
            "scope": scope,
        }
        reply = self.caller.post(self.platform.token_url, data=asked)
        if not reply.ok:
            raise NoTokenError("No access token.", reply)
        given = reply.json()
        lasts = float(given.get("expires_in", 3_600)) - 60
        self.tokens[self.deployment, scope] = given["access_token"], time.monotonic() + lasts
        return str(given["access_token"])

    def _pages(self, scope: str, url: str, accept: str) -> Iterator[Any]:
        """The library misses an unquoted `rel=next`, and would take half a roster for the whole."""
        for _ in range(_MOST_PAGES):
            page = self.make_service_request([scope], url, accept=accept)
            yield page["body"]
            links = _LINK.findall(CaseInsensitiveDict(page["headers"]).get("link", ""))
            following = [address for address, about in links if _NEXT.search(about)]
            if not following:
                return
            url = urljoin(url, following[0])
        raise InputError(f"The LMS’s list did not end within {_MOST_PAGES:,} pages.")

    def members(self, url: str) -> list[Member]:
        pages = self._pages(ROSTER, url, _ROSTER_TYPE)
        return [Member.model_validate(each) for page in pages for each in page["members"]]

    def columns(self, url: str, scope: str) -> list[LineItem]:
        return [LineItem(each) for page in self._pages(scope, url, _COLUMNS_TYPE) for each in page]

    def add_column(self, url: str, column: LineItem) -> LineItem:
        endpoint: Any = {"scope": [COLUMNS], "lineitems": url}
        return AssignmentsGradesService(self, endpoint).create_lineitem(column)

    def send(self, score: Record, stamp: datetime) -> None:
        """Sends a row of the outbox, which has its column's `url` and its student's `subject`."""
        grade = Grade().set_user_id(score.subject).set_timestamp(_written(stamp))
        if score.unmarked:
            grade.set_activity_progress("Submitted").set_grading_progress("PendingManual")
        elif score.points is None:
            grade.set_activity_progress("Initialized").set_grading_progress("NotReady")
        else:
            grade.set_activity_progress("Completed").set_grading_progress("FullyGraded")
            grade.set_score_given(score.points).set_score_maximum(score.out_of)
        # Canvas would take each score for a new attempt, made now, and so perhaps a late one.
        if score.worked_at:
            grade.set_submitted_at(_written(score.worked_at))
        is_new = score.sent_at is None and score.worked_at is not None
        grade.set_extra_claims({_CANVAS_SUBMISSION: {"new_submission": is_new}})
        endpoint: Any = {"scope": [SCORES], "lineitem": score.url}
        AssignmentsGradesService(self, endpoint).put_grade(grade)


def _written(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")


def column_for(title: str, points: float, code: str) -> LineItem:
    """A grade column. One for an assignment with no problems yet is out of 100."""
    column = LineItem().set_label(title).set_score_maximum(points or 100)
    return column.set_resource_id(code).set_tag("prunecv")
