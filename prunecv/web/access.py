"""Every route declares who may use it, and one that does not is refused to everyone."""

from collections.abc import Callable
from typing import TypeVar

from flask import Flask, abort, current_app, request

# A rule takes the address's arguments, and aborts unless the request may go on.
Rule = Callable[..., None]
View = TypeVar("View", bound=Callable[..., object])


def allow(rule: Rule) -> Callable[[View], View]:
    def declare(view: View) -> View:
        view.rule = rule  # type: ignore[attr-defined]
        return view

    return declare


def anyone(**_: object) -> None:
    """The page is public, or shows nothing but the asker's own things."""


def set_up(app: Flask) -> None:
    """Call it before CSRF protection is added: an expired sign-in has lost its token too."""
    allow(anyone)(app.view_functions["static"])
    app.before_request(_enforce)


def _enforce() -> None:
    if request.endpoint is None:
        return
    rule = getattr(current_app.view_functions[request.endpoint], "rule", None)
    if rule is None:
        abort(403)
    rule(**(request.view_args or {}))
