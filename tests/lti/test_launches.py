"""Which launches are let in, and what the others are told."""

import time
from urllib.parse import parse_qs, urlsplit

import jwt
import pytest

from tests.lti.peer import CLAIM, INSTRUCTOR, OBSERVER, Visit, key_pair, running_lms, send
from tests.using import User, path_of, rows, together, words

VISIT = Visit("instructor-a", INSTRUCTOR)


def assert_refused(reply, user, title):
    status = 401 if title == "another tool" else 400
    assert (reply.status_code, title in words(reply)) == (status, True), words(reply)
    assert path_of(user.get("/account")) == "/sign-in"


def signed_by(key, algorithm="RS256", **header):
    return lambda claims: jwt.encode(claims, key, algorithm, header)


def test_a_token_that_fails_any_check_is_refused_with_advice_and_stores_nothing(app, lms, store):
    now, (kid,) = (
        int(time.time()),
        (it["kid"] for it in lms.app.test_client().get("/keys").json["keys"]),
    )
    for title, visit in (
        ("not your LMS’s", {"sign": signed_by(key_pair("b")[0], kid=kid)}),
        ("not your LMS’s", {"sign": signed_by(key_pair("b")[0], kid="another")}),
        ("not signed", {"sign": signed_by(None, "none", kid=kid)}),
        ("not signed", {"sign": signed_by("a secret of thirty-two characters", "HS256", kid=kid)}),
        ("not signed", {"sign": lambda _: "rubbish"}),
        ("another tool", {"claims": {"aud": "tool-2"}}),
        ("another tool", {"claims": {"aud": ["tool-1", "tool-2"], "azp": "tool-2"}}),
        ("another tool", {"claims": {"aud": ["tool-1", "tool-2"], "azp": None}}),
        ("LMS is not registered", {"claims": {"iss": "http://localhost:1"}}),
        ("Deployment id: other.", {"claims": {f"{CLAIM}deployment_id": "other"}}),
        ("has expired", {"claims": {"iat": now - 900, "exp": now - 300}}),
        ("has expired", {"claims": {"iat": now + 900, "exp": now + 1200}}),
        ("not started here", {"claims": {"nonce": "another"}}),
        *(
            ("cannot be used", {"claims": {name: None}})
            for name in ("exp", "sub", "nonce", f"{CLAIM}version", f"{CLAIM}resource_link")
        ),
        ("cannot be used", {"claims": {f"{CLAIM}message_type": "LtiSubmissionReviewRequest"}}),
    ):
        user = lms.launch("instructor-a", INSTRUCTOR, **visit)
        assert_refused(user.page, user, title)
    assert rows(store, "people") == rows(store, "lti_launches") == []


def test_a_clock_a_minute_off_and_an_audience_in_any_place_are_let_in(lms):
    now = int(time.time())
    for claims in (
        {"iat": now + 60, "nbf": now + 60, "exp": now + 120},
        {"iat": now - 65, "exp": now - 5},
        {"aud": ["tool-2", "tool-1"]},
        {"aud": ["tool-1"], "azp": None, f"{CLAIM}custom": [], "name": None},
    ):
        assert "spring" in words(lms.launch("instructor-a", INSTRUCTOR, claims=claims).page)


@pytest.mark.both_databases
def test_a_launch_works_once_even_when_it_is_sent_twice_at_once(app, lms, user):
    form = lms.form_for(user, VISIT)
    replies = together(*[lambda: send(user, form, follow=False)] * 2)
    assert sorted(each.status_code for each in replies) == [303, 400]
    ticket = next(each.location for each in replies if each.location)
    assert "spring" in words(user.get(ticket))
    user.post("/sign-out")
    assert_refused(send(user, form), user, "has been used")
    assert_refused(user.get(ticket), user, "has been used")


def test_a_launch_belongs_to_the_browser_that_started_it(app, lms, user):
    other = User(app)
    lms.form_for(other, VISIT)
    assert_refused(send(other, lms.form_for(user, VISIT)), other, "another browser")


def test_a_state_must_be_ours_and_recent_and_match_its_token(lms, user, clock):
    first, second = (lms.form_for(user, VISIT) for _ in range(2))
    for state in (
        "",
        "rubbish",
        first["state"][:-1] + "g",
        "2" + first["state"][1:],
        second["state"],
    ):
        assert_refused(send(user, first | {"state": state}), user, "not started here")
    assert "spring" in words(send(user, first)), "Two tabs do not undo each other."
    user.post("/sign-out")
    clock.advance(minutes=11)
    assert_refused(send(user, second), user, "took too long")


def test_an_unknown_issuer_or_client_is_refused_before_any_redirect(lms, user):
    known = {"iss": lms.issuer, "login_hint": "1", "client_id": lms.client_id}
    for change in ({"iss": "http://localhost:1"}, {"client_id": "tool-2"}):
        assert_refused(user.client.post("/lti/login", data=known | change), user, "not registered")
    del known["client_id"]
    onward = user.client.post("/lti/login", data=known | {"target_link_uri": "http://localhost:1"})
    assert parse_qs(urlsplit(onward.location).query)["redirect_uri"] == [
        "http://localhost/lti/launch"
    ]


def test_the_platforms_own_refusal_is_explained(lms, user):
    assert_refused(send(user, {"error": "login_required"}), user, "did not sign you in")


def test_a_platforms_new_key_is_followed_and_its_old_one_dropped(lms):
    for _ in range(2):
        lms.launch("instructor-a", INSTRUCTOR)
    assert lms.calls.count("/keys") == 1
    lms.key = "b"
    assert lms.launch("instructor-a", INSTRUCTOR).page.status_code == 200
    user = lms.launch("instructor-a", INSTRUCTOR, sign=signed_by(key_pair("a")[0]))
    assert_refused(user.page, user, "not your LMS’s")


def test_keys_that_cannot_be_fetched_are_reported_and_no_redirect_is_followed(app, lms):
    with running_lms(app) as other:
        for trouble in (("", 503), ("", 302, {"Location": f"{other.address}/keys"}), {"keys": 5}):
            lms.troubles["/keys"] = [trouble]
            user = lms.launch("instructor-a", INSTRUCTOR)
            assert_refused(user.page, user, "could not be fetched")
        assert other.calls == []


def test_those_with_no_place_in_a_class_are_told_why_and_get_no_account(lms, store):
    for title, roles, visit in (
        ("not set up yet", ["Learner"], {}),
        ("has no place here", OBSERVER, {}),
        ("Only an instructor", ["Learner"], {"picking": True}),
        ("within a course", INSTRUCTOR, {"claims": {f"{CLAIM}context": None}}),
    ):
        user = lms.launch("someone", roles, **visit)
        assert_refused(user.page, user, title)
    assert rows(store, "people") == []


def test_only_a_registered_platform_may_frame_and_only_the_way_to_a_window(lms, spring, user):
    login = lms.login_url(VISIT).removeprefix(lms.tool)
    framed = user.get(login, {"Sec-Fetch-Dest": "iframe"})
    assert 'target="_blank"' in framed.text
    assert "Set-Cookie" not in framed.headers
    for reply, allowed in (
        (framed, lms.address),
        (user.get("/lti/launch"), lms.address),
        (spring.teacher.page, "'none'"),
    ):
        assert f"frame-ancestors {allowed};" in reply.headers["Content-Security-Policy"]


def test_a_launch_replaces_whoever_was_signed_in(lms, spring):
    earlier = spring.teacher.other_tab()
    lms.launch("student-a", user=spring.teacher)
    assert "Student A" in words(spring.teacher.get("/account"))
    assert path_of(earlier.get("/account")) == "/sign-in"


def test_a_platforms_text_stays_text(lms):
    markup = '"><zz onzz=1>\0'
    claims = {"name": markup, f"{CLAIM}context": {"id": "1", "title": markup}}
    teacher = lms.launch("instructor-a", INSTRUCTOR, claims=claims)
    refusal = lms.launch("instructor-a", claims={f"{CLAIM}deployment_id": markup[:-1]}).page
    for page in (teacher.page, teacher.get("/account"), refusal):
        assert "<zz" not in page.text
        assert "&lt;zz" in page.text
