"""Neither the server's start nor a page's weight grows with the catalogue."""

import re
import subprocess
import sys

import pytest

from prunecv.catalogue.calculators import CALCULATORS
from prunecv.catalogue.families import families
from prunecv.lessons import lessons
from prunecv.settings import Settings
from prunecv.store.upgrade import open_store
from tests.browser.harness import ROOT

STARTING = """
import sys
from pathlib import Path

import prunecv.cli
from prunecv.catalogue.families import families
from prunecv.settings import Settings
from prunecv.web import create_app

def loaded():
    names = [name.split(".")[2:] for name in sys.modules if name.startswith("prunecv.subject.")]
    return sorted({name[1] for name in names if name[1:] and name[1] != "calculators"})

app = create_app(Settings(data_dir=Path(sys.argv[1])), has_slow_lane=False)
print(loaded(), families.cache_info().currsize)
print({"alembic", "bs4", "clevercsv", "openpyxl", "scipy", "sklearn"} & sys.modules.keys())
assert app.test_client().get("/calculators/forecast").status_code == 200
print([name for name in loaded() if name.endswith("_calculator")])
"""


@pytest.mark.slow
def test_the_start_loads_no_chapter_or_large_library_and_a_calculator_loads_no_other(tmp_path):
    open_store(Settings(data_dir=tmp_path)).close()
    command = [sys.executable, "-c", STARTING, str(tmp_path)]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == ["[] 0", "set()", "['forecast_calculator']"]


def test_a_calculator_is_listed_by_its_own_slug():
    assert [each.slug for each in CALCULATORS.values()] == [*CALCULATORS]
    assert next(iter(CALCULATORS)) == "folds"


@pytest.mark.parametrize("path", ["/", "/lessons", "/practice", "/export", "/mock-exam"])
def test_a_front_page_lists_chapters_and_not_what_they_hold(client, path):
    named = {
        *re.findall(r'(?:/lessons/|/practice/|<option value=")([a-z-]+)', client.get(path).text)
    }
    assert len(named & {*families(), *lessons()}) <= 8
