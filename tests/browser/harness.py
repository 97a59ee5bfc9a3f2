"""A real server and a real browser, for tests and benchmarks."""

import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
FROM_CHECKOUT = (sys.executable, str(ROOT / "app.py"))


def until(condition):
    """Waits for another process, and gives what the condition returned."""
    for _ in range(1200):
        if value := condition():
            return value
        time.sleep(0.05)
    raise TimeoutError


@contextmanager
def running_server(data_dir, command=FROM_CHECKOUT):
    """Starts prunecv on a free loopback port, and gives its address."""
    arguments = [*command, "--port", "0", "--data-dir", str(data_dir)]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, cwd=data_dir) as server:
        try:
            yield re.search(r"http://[\d.:]+", server.stdout.readline())[0]
        finally:
            server.terminate()


@contextmanager
def chromium():
    """The system's Chromium, or else the one that `playwright install chromium` fetched."""
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found)
        yield browser
        browser.close()
