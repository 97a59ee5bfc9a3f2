"""What all pages share: template set-up, asset addresses, security headers, and who is asking."""

from functools import cache
from hashlib import sha256

from flask import Flask, Response, g, request

from prunecv import paths
from prunecv.blocks.markup import as_words
from prunecv.blocks.notation import counted, listed, uncapitalised
from prunecv.catalogue.families import mistake_label
from prunecv.classroom import times
from prunecv.classroom.classes import spaced
from prunecv.classroom.windows import window
from prunecv.render import prose
from prunecv.render.html import html
from prunecv.work.pages import PAST_TITLES


def security_policy(framed_by: str = "'none'", posts_to: str = "'self'") -> str:
    """A page's Content-Security-Policy. Only LTI's pages name other sites."""
    # MathML carries its spacing in style attributes, and a question's image is in its page.
    return (
        "default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; "
        f"base-uri 'none'; form-action {posts_to}; frame-ancestors {framed_by}; "
        "object-src 'none'"
    )


HEADERS = {
    "Content-Security-Policy": security_policy(),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_A_YEAR = 365 * 24 * 60 * 60


def set_up(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.add_template_filter(html, "blocks")
    app.add_template_filter(prose.line, "markdown_line")
    app.add_template_filter(as_words)
    app.add_template_filter(prose.passage, "markdown")
    for function in (
        times.day,
        times.moment,
        times.stopwatch,
        times.wall,
        times.points,
        spaced,
        mistake_label,
        uncapitalised,
        window,
    ):
        app.add_template_filter(function)
    app.jinja_env.globals.update(
        asset=asset, counted=counted, listed=listed, past_titles=PAST_TITLES
    )
    app.after_request(_add_headers)


def is_htmx() -> bool:
    return "HX-Request" in request.headers


def wants_json() -> bool:
    accepted = request.headers.get("Accept", "")
    if "json" not in accepted or accepted == "application/json":
        return "json" in accepted
    return request.accept_mimetypes.best_match(["application/json", "text/html"]) != "text/html"


def asset(name: str) -> str:
    """The address of a static file. It changes with the content, so browsers can keep the file."""
    return f"{request.script_root}/static/{name}?v={_fingerprint(name)}"


@cache
def _fingerprint(name: str) -> str:
    return sha256((paths.STATIC / name).read_bytes()).hexdigest()[:10]


def _add_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    if request.endpoint == "static" and "v" in request.args:
        response.headers["Cache-Control"] = f"public, max-age={_A_YEAR}, immutable"
    elif "visitor" in g or "account" in g or "token" in g:
        # Back must not show someone's work after they sign out, or an answer that has changed.
        response.headers["Cache-Control"] = "no-store"
    return response
