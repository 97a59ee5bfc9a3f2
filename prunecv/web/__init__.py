"""The Flask application: its factory here, and a thin blueprint for each area."""

from flask import Flask
from flask_compress import Compress
from flask_wtf.csrf import CSRFProtect

from prunecv import paths
from prunecv.settings import Settings
from prunecv.store.upgrade import open_store
from prunecv.study.people import VISITOR_LIFETIME
from prunecv.web import (
    access,
    accounts,
    calculators,
    classroom,
    errors,
    exports,
    home,
    lab,
    lessons,
    mock,
    pages,
    papers,
    practice,
    progress,
    proxy,
    review,
    work,
)
from prunecv.web.who import Sessions

MAX_REQUEST_BYTES = 4_000_000


def create_app(settings: Settings | None = None) -> Flask:
    settings = settings or Settings()
    app = Flask("prunecv", template_folder=paths.TEMPLATES, static_folder=paths.STATIC)
    store = app.extensions["store"] = open_store(settings)
    app.extensions["settings"] = settings
    app.config.update(
        SECRET_KEY=store.secret_key(),
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=VISITOR_LIFETIME,
        SESSION_REFRESH_EACH_REQUEST=False,
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES,
        MAX_FORM_PARTS=3_000,
        # The default of an hour would expire a form in the middle of an exam.
        WTF_CSRF_TIME_LIMIT=None,
        # Static files only: a compressed page that held a secret could leak it (BREACH).
        COMPRESS_MIMETYPES=["text/css", "text/javascript"],
        COMPRESS_ALGORITHM=["gzip"],
        COMPRESS_ALGORITHM_STREAMING=["br", "deflate"],
    )
    proxy.set_up(app, settings)
    app.session_interface = Sessions()
    Compress(app)
    access.set_up(app)
    lab.set_up(app, store)
    csrf = CSRFProtect(app)
    pages.set_up(app)
    errors.set_up(app)
    for area in (home, progress, review, mock, papers, accounts, classroom, work):
        app.register_blueprint(area.blueprint)
    # Practice marks without a token, and checks for one itself before it saves.
    for stateless in (calculators, exports, lessons, practice):
        app.register_blueprint(stateless.blueprint)
        csrf.exempt(stateless.blueprint)
    return app
