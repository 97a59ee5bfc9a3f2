"""The cost of pages against a hello-world Flask route, their weight, and the time to refuse.

Run with `python -m tests.benchmarks.pages`. It exits non-zero if a target is missed.
"""

import io
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import openpyxl
from flask import Flask

from prunecv.catalogue.families import families
from prunecv.settings import Settings
from prunecv.web import create_app
from tests.browser.harness import chromium, running_server

ROUNDS, REQUESTS = 9, 20
MOST_TIMES_HELLO = 25
MOST_BYTES = 150_000
MOST_SECONDS_TO_REFUSE = 1.0
FOLDS = "/calculators/folds"


def fold_rows(generator, folds=10, candidates=10, largest=90):
    sizes = [generator.randint(largest // 3, largest) for _ in range(folds)]
    rows = [["leaves", *(f"fold {k + 1}" for k in range(folds))], ["size", *map(str, sizes)]]
    for leaves in range(2, candidates + 2):
        rows.append([str(leaves), *(str(generator.randint(n // 10, n // 3)) for n in sizes)])
    return rows


def as_text(rows):
    return "\n".join(",".join(row) for row in rows)


def hello_client():
    app = Flask("hello")
    app.add_url_rule("/", "hello", lambda: "Hello, world")
    return app.test_client()


def times_hello(client, make_request):
    """The median ratio over rounds that alternate with hello-world. No request is repeated."""
    hello, ratios, costs = hello_client(), [], []
    for _ in range(ROUNDS):
        requests = [make_request() for _ in range(REQUESTS)]
        start = time.process_time()
        for _ in requests:
            hello.get("/")
        middle = time.process_time()
        for request in requests:
            assert client.open(**request).status_code == 200
        costs.append((time.process_time() - middle) / REQUESTS)
        ratios.append(costs[-1] * REQUESTS / (middle - start))
    return statistics.median(ratios), statistics.median(costs)


def page_requests():
    generator = random.Random(1)

    def typed():
        cells = "&".join(f"cell={cell}" for row in fold_rows(generator) for cell in row)
        return {
            "path": FOLDS,
            "method": "POST",
            "headers": {"HX-Request": "true"},
            "content_type": "application/x-www-form-urlencoded",
            "data": f"edit=type&width=11&{cells}",
        }

    def linked():
        return {"path": FOLDS, "query_string": {"table": as_text(fold_rows(generator))}}

    yield "fold calculator, 10 × 10, whole page", linked
    yield "fold calculator, 10 × 10, reply to typing", typed
    for slug in families():
        yield slug, lambda slug=slug: {"path": f"/practice/{slug}/{generator.randrange(10**9)}"}


def oversized_inputs():
    generator = random.Random(2)
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["leaves", "fold 1"])
    book.active["XFD1048576"] = 1
    book.save(file)
    yield "101 folds by 200 candidates", {"table": as_text(fold_rows(generator, 101, 200, 10**7))}
    yield "100 folds by 201 candidates", {"table": as_text(fold_rows(generator, 100, 201, 10**7))}
    yield "499 folds by 900 candidates", {"table": as_text(fold_rows(generator, 499, 900, 9))}
    yield "900 kB of stray quotes", {"table": '"a,b";"' * 128_000}
    yield "a workbook with one far cell", {"file": (io.BytesIO(file.getvalue()), "far.xlsx")}


def seconds_for(client, data, status):
    start = time.perf_counter()
    assert client.post(FOLDS, data=data).status_code == status
    return time.perf_counter() - start


def bytes_on_first_visit(browser, address):
    page = browser.new_context().new_page()
    requests = []
    page.on("requestfinished", lambda request: requests.append(request))
    page.goto(address, wait_until="networkidle")
    sizes = [request.sizes() for request in requests if "noto-sans-math" not in request.url]
    return sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)


def main():
    met, ratios = [], {}
    with tempfile.TemporaryDirectory() as folder:
        client = create_app(Settings(data_dir=Path(folder)), has_slow_lane=False).test_client()
        for name, make_request in page_requests():
            ratio, cost = times_hello(client, make_request)
            ratios[name] = ratio
            met.append(ratio <= MOST_TIMES_HELLO)
            print(f"{name}: {ratio:.1f} times hello-world ({cost * 1000:.2f} ms)")
        practice = [ratios[slug] for slug in families()]
        print(
            f"practice pages: {min(practice):.0f} to {max(practice):.0f} times hello-world, median "
            f"{statistics.median(practice):.0f}; {sum(it > MOST_TIMES_HELLO for it in practice)} "
            f"of {len(practice)} miss the target"
        )
        largest = {"table": as_text(fold_rows(random.Random(3), 100, 200, 10**7))}
        print(f"the largest fold table: {seconds_for(client, largest, 200):.2f} s")
        for name, data in oversized_inputs():
            seconds = seconds_for(client, data, 422)
            met.append(seconds < MOST_SECONDS_TO_REFUSE)
            print(f"refusing {name}: {seconds:.2f} s")
        with running_server(Path(folder)) as address, chromium() as browser:
            for path in ("/", FOLDS):
                weight = bytes_on_first_visit(browser, address + path)
                met.append(weight < MOST_BYTES)
                print(f"first visit to {path}: {weight / 1000:.0f} kB before the formula font")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
