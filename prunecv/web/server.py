"""Serving the app with waitress."""

import errno
import logging
import select
import webbrowser
from contextlib import suppress

from flask import Flask
from waitress.server import BaseWSGIServer, MultiSocketServer, create_server

from prunecv.classroom.accounts import setup_link
from prunecv.classroom.upkeep import keep_swept
from prunecv.reading.errors import InputError
from prunecv.settings import Settings
from prunecv.store.database import UNAVAILABLE
from prunecv.web import MAX_REQUEST_BYTES, create_app, proxy

_HAS_POLL = hasattr(select, "poll")


def listen(app: Flask, settings: Settings) -> tuple[BaseWSGIServer | MultiSocketServer, str]:
    """The server, ready to run, and its address."""
    # Waitress warns whenever a request waits for a thread, which one page load can cause.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = create_server(
            app,
            host=settings.host,
            port=settings.port,
            ident="prunecv",
            # Browsers keep several connections each, and past the limit they wait in silence.
            # Without poll (Windows), select cannot watch more than 512 sockets.
            connection_limit=2_000 if _HAS_POLL else 500,
            asyncore_use_poll=_HAS_POLL,
            max_request_body_size=25 * MAX_REQUEST_BYTES,
            **proxy.waitress_options(settings),
        )
    except (OSError, ValueError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise InputError(
                f"port {settings.port} is already in use; choose another with --port"
            ) from None
        raise InputError(f"cannot listen on {settings.host}:{settings.port}: {error}") from None
    several = isinstance(server, MultiSocketServer)
    port = server.effective_listen[0][1] if several else server.effective_port  # type: ignore[union-attr]
    return server, settings.local_url(int(port))


def serve(settings: Settings) -> None:
    app = create_app(settings)
    (server, local), store = listen(app, settings), app.extensions["store"]
    address, lines = settings.public_url or local, [f"prunecv is at {local}/ (Ctrl+C stops it)"]
    with suppress(*UNAVAILABLE):  # On a full disk, it can still show what is stored.
        if link := setup_link(store):
            lines.append(f"To teach a class, create the first instructor at {address}{link}")
    print("\n".join(lines), flush=True)
    if settings.open:
        webbrowser.open(f"{address}/")
    keep_swept(store)
    app.extensions["jobs"].keep_tended()
    server.run()
