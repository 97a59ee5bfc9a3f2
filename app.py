"""Starts prunecv from a checkout: `python app.py`, or `flask run`, which finds `create_app`."""

import sys

from prunecv.cli import main
from prunecv.web import create_app

__all__ = ["create_app"]

if __name__ == "__main__":
    sys.exit(main())
