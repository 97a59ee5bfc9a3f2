"""The tree lab's routes. Starting a job or sending a file is a POST, with a CSRF token."""

from flask import Blueprint, Flask, Response

from prunecv.jobs.queue import Queue
from prunecv.settings import Settings
from prunecv.web.access import allow, anyone
from prunecv.web.lab import uploads, views

blueprint = Blueprint("lab", __name__, url_prefix="/lab")

blueprint.add_url_rule("", view_func=uploads.index)
blueprint.add_url_rule("/upload", view_func=uploads.upload, methods=["POST"])
blueprint.add_url_rule("/<name>/delete", view_func=uploads.delete, methods=["POST"])
for rule, defaults in (("/<name>", {"page": "story"}), ("/<name>/<page>", {})):
    blueprint.add_url_rule(rule, view_func=views.show, methods=["GET", "POST"], defaults=defaults)
blueprint.add_url_rule("/<name>/<any(story):page>/<any(pruned, fold):piece>", view_func=views.piece)
blueprint.add_url_rule("/<name>/<page>/cancel", view_func=views.cancel, methods=["POST"])
blueprint.add_url_rule("/<name>/<page>/files/<file>", view_func=views.download)

# An upload is looked up under its owner's name, so nobody else can find it.
for view in (
    uploads.index,
    uploads.upload,
    uploads.delete,
    views.show,
    views.piece,
    views.cancel,
    views.download,
):
    allow(anyone)(view)


@blueprint.after_request
def _keep_private(response: Response) -> Response:
    response.headers["Cache-Control"] = "private, no-cache"
    response.vary.add("HX-Request")
    return response


def set_up(app: Flask, settings: Settings) -> None:
    """Call it before CSRF protection is added."""
    app.extensions["jobs"] = Queue(settings.data_dir.resolve() / "lab")
    app.before_request(uploads.allow_large_uploads)
    app.register_blueprint(blueprint)
