"""The server's four sets of threads, each with its own queue, and which requests take which."""

import re
from concurrent.futures import Executor, ThreadPoolExecutor

from prunecv.web import slow_lane

_ANSWER = re.compile(r"/(papers|work)/\d+/\d+$")
_SITTING = re.compile(r"/papers/\d+(/\w+)?$|/work/\d+$")
_TOOL = re.compile(
    r"/(calculators/|export$|lab/|questions(/|$)|problems/\d+/mistakes$|lti/(enter$|register/))"
)
_SLOW_FORM = re.compile(r"/(sign-(in|up)$|recover(y-code)?$|import$|mock-exam$|join/|link/|lti/)")
_PAGE_THREADS = 4
# Most of these only wait, for the slow lane, an LMS or a password's hash.
_TOOL_THREADS = slow_lane.MOST_WAITING + 2
# Busy threads fight over the interpreter: four take twice as long as one for the same openings.
# More pay only where a thread waits for the database.
_SQLITE_THREADS, _POSTGRESQL_THREADS = 1, 3


class Lanes:
    """What a whole class does at once has threads of its own: answering, and sitting a test.

    So does what may be slow and anyone can ask for.
    """

    def __init__(self, is_sqlite: bool) -> None:
        few = _SQLITE_THREADS if is_sqlite else _POSTGRESQL_THREADS
        self._answers = ThreadPoolExecutor(few, "answers")
        self._sittings = ThreadPoolExecutor(few, "sittings")
        self._tools = ThreadPoolExecutor(_TOOL_THREADS, "tools")
        self._pages = ThreadPoolExecutor(_PAGE_THREADS, "pages")

    def choose(self, method: str, path: str) -> Executor:
        if method == "POST" and _ANSWER.search(path):
            return self._answers
        if _SITTING.search(path):
            return self._sittings
        if _TOOL.search(path) or (method == "POST" and _SLOW_FORM.search(path)):
            return self._tools
        return self._pages
