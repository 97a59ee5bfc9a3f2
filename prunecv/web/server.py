"""Serving the app with waitress."""

import errno
import logging
import select
import webbrowser

from waitress.server import MultiSocketServer, create_server

from prunecv.reading.errors import InputError
from prunecv.settings import Settings
from prunecv.web import MAX_REQUEST_BYTES, create_app, proxy

_HAS_POLL = hasattr(select, "poll")


def serve(settings: Settings) -> None:
    app = create_app(settings)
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
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    address = f"http://{host}:{port}/"
    print(f"prunecv is at {address} (Ctrl+C stops it)", flush=True)
    if settings.open:
        webbrowser.open(settings.public_url or address)
    app.extensions["jobs"].keep_tended()
    server.run()
