"""Serving the app with waitress."""

import errno
import gc
import logging
import re
import select
import time
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server
from waitress.task import ThreadedTaskDispatcher

from prunecv.classroom.accounts import setup_link
from prunecv.classroom.upkeep import keep_swept
from prunecv.reading.errors import InputError
from prunecv.settings import Settings
from prunecv.store.database import UNAVAILABLE, sqlite_file
from prunecv.web import MAX_REQUEST_BYTES, create_app, proxy

_HAS_POLL = hasattr(select, "poll")
_ANSWER = re.compile(r"/(papers|work)/\d+/\d+$")
_PAGE_THREADS = 4
# SQLite has one writer, and more threads would only fight over the interpreter.
_SQLITE_THREADS, _POSTGRESQL_THREADS = 1, 8
_BUSY_REQUESTS, _BUSY_PAUSE_SECONDS = 60, 0.04


class _Channel(HTTPChannel):
    def writable(self) -> bool:
        """While a thread is answering, it sends what it can by itself.

        Otherwise waitress's loop spins over every connection until that thread lets go of the
        buffer, and starves it of the interpreter. With 300 connections, that stalls the server.
        """
        if self.requests and self.total_outbufs_len <= self.adj.outbuf_high_watermark:
            return self.will_close
        return super().writable()


class _Lanes(ThreadedTaskDispatcher):
    """Answers have threads of their own, so they never queue behind sign-ins or slow pages."""

    def __init__(self, answer_threads: int) -> None:
        super().__init__()
        self.set_thread_count(_PAGE_THREADS)
        self.answers = ThreadedTaskDispatcher()
        self.answers.set_thread_count(answer_threads)

    def add_task(self, task: Any) -> None:
        request = task.requests[0]
        if not request.error and request.command == "POST" and _ANSWER.search(request.path):
            self.answers.add_task(task)
        else:
            super().add_task(task)


def _accept_all(listener: Any, sockets: dict[int, Any]) -> None:
    """Waitress lets in one connection a turn, and a busy server takes few turns a second.

    An answer on a new connection would wait in that line, and could miss the end of a test.
    """
    before = -1
    while before < len(sockets) < listener.adj.connection_limit:
        before = len(sockets)
        BaseWSGIServer.handle_accept(listener)


def _run(sockets: dict[int, Any], threads: _Lanes) -> None:
    """Each turn looks at every connection. With work queued, fewer turns leave more time for it."""
    try:
        while True:
            wasyncore.loop(timeout=1, use_poll=_HAS_POLL, map=sockets, count=1)
            if len(threads.queue) + len(threads.answers.queue) > _BUSY_REQUESTS:
                time.sleep(_BUSY_PAUSE_SECONDS)
    except KeyboardInterrupt:
        threads.answers.shutdown()
        threads.shutdown()


def listen(app: Flask, settings: Settings) -> tuple[Callable[[], None], str]:
    """What runs the server until Ctrl+C, and its address."""
    # Waitress warns whenever a request waits for a thread, which one page load can cause.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    sockets: dict[int, Any] = {}
    is_sqlite = sqlite_file(settings.data_dir, settings.database_url)
    threads = _Lanes(_SQLITE_THREADS if is_sqlite else _POSTGRESQL_THREADS)
    try:
        create_server(
            app,
            map=sockets,
            _dispatcher=threads,
            host=settings.host,
            port=settings.port,
            ident="prunecv",
            # Browsers keep several connections each, and past the limit they wait in silence.
            # Without poll (Windows), select cannot watch more than 512 sockets.
            connection_limit=2_000 if _HAS_POLL else 500,
            max_request_body_size=25 * MAX_REQUEST_BYTES,
            **proxy.waitress_options(settings),
        )
    except (OSError, ValueError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise InputError(
                f"port {settings.port} is already in use; choose another with --port"
            ) from None
        raise InputError(f"cannot listen on {settings.host}:{settings.port}: {error}") from None
    listeners = [each for each in sockets.values() if isinstance(each, BaseWSGIServer)]
    for each in listeners:
        each.channel_class = _Channel
        each.handle_accept = partial(_accept_all, each, sockets)  # type: ignore[method-assign]
    port = int(listeners[0].getsockname()[1])
    return partial(_run, sockets, threads), settings.local_url(port)


def serve(settings: Settings) -> None:
    app = create_app(settings)
    (run, local), store = listen(app, settings), app.extensions["store"]
    address, lines = settings.public_url or local, [f"prunecv is at {local}/ (Ctrl+C stops it)"]
    with suppress(*UNAVAILABLE):  # On a full disk, it can still show what is stored.
        if link := setup_link(store):
            lines.append(f"To teach a class, create the first instructor at {address}{link}")
    print("\n".join(lines), flush=True)
    if settings.open:
        webbrowser.open(f"{address}/")
    keep_swept(store)
    app.extensions["jobs"].keep_tended()
    gc.freeze()  # What is loaded by now stays, so the collector need not keep looking at it.
    run()
