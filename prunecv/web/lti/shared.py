"""LTI's blueprint, and the few pages that a registered platform may frame."""

import logging

from flask import Blueprint, Response, make_response, render_template

from prunecv.lti import platforms
from prunecv.lti.refusals import RefusedError
from prunecv.web import who
from prunecv.web.pages import security_policy

blueprint = Blueprint("lti", __name__, url_prefix="/lti")


def page_for(sites: tuple[str, ...], template: str, status: int = 200, **page: object) -> Response:
    """A page that these sites may frame, and whose form may be sent to them."""
    allowed = " ".join(dict.fromkeys(sites)) or "'none'"
    headers = {
        "Content-Security-Policy": security_policy(framed_by=allowed, posts_to=allowed),
        "Cache-Control": "no-store",
    }
    return make_response(render_template(template, **page), status, headers)


@blueprint.app_errorhandler(RefusedError)
def _refuse(error: RefusedError) -> Response:
    logging.getLogger("prunecv").warning("LTI: %s. %r", error.title, error.detail)
    sites = tuple(site for each in platforms.every(who.store()) for site in each.sites)
    status = 401 if error.reason == "audience" else 400  # The Security Framework names this one.
    return page_for(sites + error.sites, "lti/refused.html", status, refusal=error)
