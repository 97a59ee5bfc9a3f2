"""The options that put Flask and waitress behind a reverse proxy."""

from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response
from werkzeug.exceptions import SecurityError

from prunecv.settings import Settings


def set_up(app: Flask, settings: Settings) -> None:
    if settings.public_url is None:
        return
    public = urlsplit(settings.public_url)
    app.config |= {
        # A health check asks for the server by its own address.
        "TRUSTED_HOSTS": [public.hostname, settings.host, "localhost", "127.0.0.1"],
        "SESSION_COOKIE_SECURE": public.scheme == "https",
        "PREFERRED_URL_SCHEME": public.scheme,
        "APPLICATION_ROOT": public.path or "/",
    }
    # The usual error page has links, which Flask cannot build for a host that it has refused.
    advice = f"prunecv is not served under that name. It is at {settings.public_url}/\n"
    app.register_error_handler(
        SecurityError, lambda _: Response(advice, 400, mimetype="text/plain")
    )


def waitress_options(settings: Settings) -> dict[str, Any]:
    """Waitress drops the forwarding headers of everyone but the trusted proxy."""
    options: dict[str, Any] = {}
    if settings.public_url:
        public = urlsplit(settings.public_url)
        options |= {"url_scheme": public.scheme, "url_prefix": public.path}
    if settings.trusted_proxy:
        options["trusted_proxy"] = settings.trusted_proxy
        options["trusted_proxy_headers"] = "x-forwarded-for x-forwarded-host x-forwarded-proto"
    return options
