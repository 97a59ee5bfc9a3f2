"""An LMS on loopback, built on lti1p3platform, which shares no code with prunecv's side.

It calls itself localhost, so to a browser it is another site than 127.0.0.1. Like Canvas and
Moodle it takes each launch once, and like Moodle it counts a score's timestamp in whole seconds.
"""

import secrets
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from html import escape
from urllib.parse import urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, jsonify, request
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

from prunecv.lti import platforms
from tests.browser.harness import in_this_process
from tests.using import User

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_ROLES = "http://purl.imsglobal.org/vocab/lis/v2/"
# As Canvas sends them. Someone who teaches elsewhere has the institution's role everywhere.
INSTRUCTOR = [f"{_ROLES}membership#Instructor"]
ASSISTANT = [f"{_ROLES}membership/Instructor#TeachingAssistant", *INSTRUCTOR]
LEARNER = [f"{_ROLES}membership#Learner", f"{_ROLES}institution/person#Instructor"]
OBSERVER = [f"{_ROLES}membership#Mentor"]
MOODLE = {f"{CLAIM}tool_platform": {"guid": "site", "product_family_code": "moodle"}}
PAGE = 2


@cache
def key_pair(name):
    key = rsa.generate_private_key(65537, 2048)
    spelling = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    return key, key.public_key().public_bytes(*spelling).decode()


@dataclass
class Visit:
    """Someone's press on a link. `claims` replace the token's own, and `sign` its signing."""

    subject: str
    roles: list = field(default_factory=lambda: LEARNER)
    course: str = "spring"
    link: dict | None = None
    picking: bool = False
    claims: dict = field(default_factory=dict)
    sign: object = None


class _Registration(Registration):
    def get_kid(self):
        return self.get_jwks()[0]["kid"]


class _Platform(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, lms):
        private, public = key_pair(lms.key)
        own = _Registration().set_iss(lms.issuer).set_client_id(lms.client_id)
        own.set_deployment_id("deployment-1").set_oidc_login_url(f"{lms.tool}/lti/login")
        own.set_launch_url(url := f"{lms.tool}/lti/launch").set_deeplink_launch_url(url)
        self._registration = own.set_platform_private_key(private).set_platform_public_key(public)
        self.lms = lms

    def get_registration_by_params(self, **_):
        return self._registration

    def get_tool_key_set(self):
        return self.lms.tool_keys()


class _Request(Request):
    def build_metadata(self, given):
        return {
            "method": given.method,
            "form_data": given.form.to_dict(),
            "get_data": given.args.to_dict(),
            "headers": given.headers,
            "json": given.get_json(force=True, silent=True),
        }


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data, **_):
        return launch_data


class _Grades(AssignmentsGradesService):
    find_lineitem = update_lineitem = delete_lineitem = get_results = None

    def __init__(self, lms, course):
        super().__init__(_Request(request), _Platform(lms=lms), lms.columns_url(course))
        self.lms, self.course = lms, course

    def find_lineitems(self, page=1):
        return _page([it for it in self.lms.columns if it["course"] == self.course], page)

    def create_lineitem(self, creation_data):
        return self.lms.add_column(self.course, creation_data)

    def update_score(self, line_item_id, score):
        assert request.mimetype == "application/vnd.ims.lis.v1.score+json"
        assert {"userId", "timestamp", "activityProgress", "gradingProgress"} <= score.keys()
        assert ("scoreGiven" in score) == ("scoreMaximum" in score)
        score |= {"column": line_item_id, "at": datetime.fromisoformat(score["timestamp"])}
        for old in self.lms.scores:
            is_same = (old["column"], old["userId"]) == (line_item_id, score["userId"])
            if is_same and int(old["at"].timestamp()) >= int(score["at"].timestamp()):
                return UpdateScoreStatus.OLD_TIMESTAMP
        self.lms.scores.append(score)
        return UpdateScoreStatus.SUCCESS


class _Roster(NamesRoleProvisioningService):
    def __init__(self, lms, course):
        super().__init__(_Request(request), _Platform(lms=lms), request.base_url)
        self.members = [{"user_id": it, **said} for it, said in lms.rosters[course].items()]

    def get_context_by_id(self):
        return Context("course", "", "")

    def get_member_data_page(self, page=1, **_):
        return _page(self.members, page)


def _page(items, page):
    end = int(page) * PAGE
    request.environ["more"] = end < len(items)
    return {"content": items[end - PAGE : end], "has_next": False}


def _paged(body):
    following = f"{request.base_url}?page={int(request.args.get('page', 1)) + 1}"
    return jsonify(body), {"Link": generate_next_link(following)} if request.environ["more"] else {}


def name_of(subject):
    return subject.replace("-", " ").title()


class Lms:
    """`troubles` maps the end of a path to the replies, or functions, that its next calls get.

    `claims` go into every launch, and `deployments` lists those that tokens were asked for.
    """

    def __init__(self, app, client_id="tool-1"):
        self.tool_app, self.tool, self.client_id, self.key = app, "http://localhost", client_id, "a"
        self.visits, self.rosters, self.troubles = {}, {}, {}
        self.columns, self.links, self.scores, self.calls = [], [], [], []
        self.registered, self.claims, self.deployments = None, {}, []
        self.app = Flask("lms")
        self.app.before_request(self._trouble)
        for rule, view in {
            "/auth": self._auth,
            "/keys": lambda: _Platform(lms=self).get_jwks(),
            "/token": self._token,
            "/openid": self._openid,
            "/register": self._register,
            "/page": self._framing,
            "/<course>/picked": self._picked,
            "/<course>/members": self._members,
            "/<course>/columns": self._columns,
            "/<course>/columns/<int:number>/scores": self._score,
        }.items():
            self.app.add_url_rule(rule, rule, view, methods=["GET", "POST"])

    def tool_keys(self):
        return self.tool_app.test_client().get("/lti/keys").json

    def register(self, **changes):
        urls = (f"{self.address}/{each}" for each in ("auth", "token", "keys"))
        given = platforms.Platform(self.issuer, self.client_id, ("deployment-1",), *urls, **changes)
        self.id = platforms.register(self.tool_app.extensions["store"], given)

    def enrol(self, subject, roles=LEARNER, course="spring", **said):
        self.rosters.setdefault(course, {})[subject] = {
            "roles": roles,
            "name": name_of(subject),
            **said,
        }

    def columns_url(self, course):
        return f"{self.address}/{course}/columns"

    def add_column(self, course, given):
        """Its address has a query, as Moodle's has."""
        address = f"{self.columns_url(course)}/{len(self.columns)}?type_id=1"
        self.columns.append({**given, "id": address, "course": course})
        return self.columns[-1]

    def place(self, course, item):
        """Saves a picked link, or the copy of one, with a column if it asks for one."""
        link = {**item, "id": f"link-{len(self.links)}", "column": None}
        if "lineItem" in item:
            link["column"] = self.add_column(course, item["lineItem"])["id"]
        self.links.append(link)
        return link

    def grades(self, link=None):
        """Each student's latest score in the link's column, or in any."""
        own = [it for it in self.scores if link is None or it["column"] == link["column"]]
        return {it["userId"]: (it.get("scoreGiven"), it.get("scoreMaximum")) for it in own}

    def login_url(self, visit):
        self.visits[hint := secrets.token_hex(8)] = visit
        login = _Login(None, _Platform(lms=self))
        login.set_lti_message_hint(hint)
        return login.initiate_login(visit.subject)

    def page_url(self, visit):
        """The LMS's page that has the link in a frame."""
        return self.framing_url(self.login_url(visit))

    def framing_url(self, source):
        return f"{self.address}/page?{urlencode({'source': source})}"

    def form_for(self, user, visit):
        """Takes a test client as far as the platform's signed form."""
        login = urlsplit(self.login_url(visit))
        onward = user.client.get(f"{login.path}?{login.query}").location
        assert onward.startswith(f"{self.address}/auth?")
        with self.app.test_request_context(onward):
            return self._signed()

    def launch(self, subject, roles=LEARNER, user=None, **visit):
        """A new browser, unless one is given. Its `page` is where the launch led."""
        user = user or User(self.tool_app)
        user.page = send(user, self.form_for(user, Visit(subject, roles, **visit)))
        return user

    def _trouble(self):
        self.calls.append(request.path)
        for ending, replies in self.troubles.items():
            if request.path.endswith(ending) and replies:
                reply = replies.pop(0)
                return reply() if callable(reply) else reply
        return None

    def _framing(self):
        """Its title is the subject of the last message that it was sent."""
        script = "<script>onmessage = (it) => document.title = it.data.subject</script>"
        frame = f'<iframe width="95%" height="500" src="{escape(request.args["source"])}"></iframe>'
        return f"<title>LMS</title>{script}{frame}"

    def _signed(self):
        visit = self.visits.pop(request.args["lti_message_hint"], None)
        if visit is None:
            return {"error": "launch_no_longer_valid", "state": request.args["state"]}
        fixed = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post"}
        fixed |= {"prompt": "none", "login_hint": visit.subject}
        assert fixed.items() <= request.args.to_dict().items()
        launch, link = _Launch(_Request(request), _Platform(lms=self)), visit.link or {}
        launch.set_user_data(visit.subject, visit.roles, name_of(visit.subject))
        launch.set_launch_context_claim(visit.course, [], f"Risk modelling, {visit.course}")
        launch.set_custom_parameters_claim(
            {"time_zone": "America/Chicago"} | link.get("custom", {})
        )
        launch.set_ags(self.columns_url(visit.course), link.get("column"))
        if visit.course in self.rosters:
            launch.set_nrps(f"{self.address}/{visit.course}/members")
        if visit.picking:
            launch.set_dl(f"{self.address}/{visit.course}/picked", extra_data="opaque")
        else:
            launch.set_resource_link_claim(link.get("id", "menu"))
        form = launch.lti_launch()
        assert form.pop("launch_url") == f"{self.tool}/lti/launch"
        if self.claims or visit.claims or visit.sign:
            claims = jwt.decode(form["id_token"], options={"verify_signature": False})
            claims |= self.claims | visit.claims
            claims = {name: it for name, it in claims.items() if it is not None}
            own = _Platform(lms=self).get_registration().platform_encode_and_sign
            form["id_token"] = (visit.sign or own)(claims)
        return form

    def _auth(self):
        fields = (f'<input name="{name}" value="{it}">' for name, it in self._signed().items())
        form = f'<form method="post" action="{self.tool}/lti/launch">{"".join(fields)}</form>'
        return f"{form}<script>document.forms[0].submit()</script>"

    def _token(self):
        claims = jwt.decode(request.form["client_assertion"], options={"verify_signature": False})
        assert (claims["aud"], claims["sub"]) == (request.url, self.client_id)
        self.deployments.append(claims[f"{CLAIM}deployment_id"])
        return dict(_Platform(lms=self).get_access_token(request.form.to_dict()))

    def take_pick(self, course, token):
        """The links that a deep link's reply adds."""
        claims = jwt.decode(token, options={"verify_signature": False})
        assert (claims["iss"], claims["aud"]) == (self.client_id, [self.issuer])
        assert claims["https://purl.imsglobal.org/spec/lti-dl/claim/data"] == "opaque"
        assert claims[f"{CLAIM}deployment_id"] == "deployment-1"
        items = _Platform(lms=self).validate_deeplinking_resp({"JWT": token})
        return [self.place(course, item) for item in items]

    def _picked(self, course):
        added = self.take_pick(course, request.form["JWT"])
        return f"<p>Added: {escape(', '.join(each['title'] for each in added) or 'nothing')}"

    def _members(self, course):
        return _paged(_Roster(self, course).handle_get_members().result)

    def _columns(self, course):
        if request.method == "POST":
            if request.json["resourceLinkId"] not in [each["id"] for each in self.links]:
                return {"error": "No such resource link"}, 404
            return _Grades(self, course).handle_create_lineitem().result
        return _paged(_Grades(self, course).handle_get_lineitems().result["content"])

    def _score(self, course, number):
        column = f"{self.columns_url(course)}/{number}?{request.query_string.decode()}"
        if column not in [each["id"] for each in self.columns]:
            return {"error": "No such line item"}, 404
        return "", _Grades(self, course).handle_update_score(column).code

    def _openid(self):
        endpoints = {"authorization_endpoint": "auth", "token_endpoint": "token"}
        endpoints |= {"jwks_uri": "keys", "registration_endpoint": "register"}
        return {
            "issuer": self.issuer,
            "https://purl.imsglobal.org/spec/lti-platform-configuration": {},
            **{name: f"{self.address}/{path}" for name, path in endpoints.items()},
        }

    def _register(self):
        assert request.authorization.token == "from-the-lms"
        self.registered = request.json
        tool = request.json[TOOL] | {"deployment_id": "deployment-1"}
        return request.json | {"client_id": self.client_id, TOOL: tool}


def send(user, form, follow=True):
    """Posts the platform's form as a browser does, without the tool's cookies."""
    reply = user.app.test_client().post("/lti/launch", data=form, headers={"Origin": "null"})
    assert "Set-Cookie" not in reply.headers
    return user.get(reply.location) if reply.location and follow else reply


@contextmanager
def running_lms(app, **options):
    lms = Lms(app, **options)
    with in_this_process(lms.app) as address:
        lms.issuer = lms.address = address.replace("127.0.0.1", "localhost")
        yield lms
