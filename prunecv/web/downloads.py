"""Replies that a browser saves as a file."""

from collections.abc import Iterator

from flask import Response
from werkzeug.utils import secure_filename


def attachment(
    content: bytes | str | Iterator[str], name: str, extension: str, mimetype: str
) -> Response:
    """A download that can run nothing. Its name and extension may be a user's text."""
    file = f"{secure_filename(name)[:80] or 'prunecv'}.{secure_filename(extension)}"
    headers = {
        "Content-Disposition": f'attachment; filename="{file}"',
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }
    return Response(content, mimetype=mimetype, headers=headers)
