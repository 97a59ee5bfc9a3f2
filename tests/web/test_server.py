import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

from tests.browser.harness import ROOT, Server

# Its pages wait until an answer has been served, and its answer until four pages are waiting.
BLOCKING = f"""
import sys, threading; sys.path.insert(0, {str(ROOT)!r})
import flask
from prunecv.settings import Settings
from prunecv.web.server import listen
app, waiting, answered = flask.Flask("blocking"), threading.Semaphore(0), threading.Event()

@app.get("/")
def page():
    waiting.release()
    return str(answered.wait(30))

@app.post("/papers/1/<int:position>")
def answer(position):
    if position == 1:
        return str(all(waiting.acquire(timeout=30) for _ in range(4)))
    answered.set()
    return "True"

run, address = listen(app, Settings(port=0))
print(address, flush=True)
run()
"""


def test_an_answer_is_served_while_every_page_thread_is_busy(tmp_path):
    def ask(path, body=None):
        with urlopen(server.address + path, body) as reply:
            return reply.read()

    with (
        Server(tmp_path, (sys.executable, "-c", BLOCKING)) as server,
        ThreadPoolExecutor(6) as pool,
    ):
        pages = pool.map(ask, ["/"] * 6)
        answers = [ask(f"/papers/1/{position}", b"") for position in (1, 2)]
        assert {*answers, *pages} == {b"True"}
