"""Questions that give a data set, or ask for a hand-in."""

import csv
import html
import io
import re
import zipfile
from base64 import b64decode
from statistics import linear_regression
from xml.etree.ElementTree import fromstring

import pytest

from prunecv.catalogue.sets import read_set
from prunecv.parsing.errors import InputError
from prunecv.questions.marking import mark
from prunecv.render.html import html as typeset
from tests.classroom.handing_in import ESSAY
from tests.export.samples import exported, problem_set
from tests.test_manual import DOCS, blocks

(WITH_DATA,) = [each for each in blocks(DOCS / "questions.md", "toml") if "data_file" in each]


def family_of(text):
    return read_set(text).problems[0].family


@pytest.mark.parametrize("seed", range(3))
def test_the_key_follows_from_the_file_that_a_student_downloads(seed):
    exercise = family_of(WITH_DATA).variant(seed).exercise
    data = b64decode(
        re.search(r'base64,([^"]+)" download="claims.csv"', typeset(exercise.prompt))[1]
    )
    records = list(csv.DictReader(io.StringIO(data.decode())))
    ages, costs = ([float(each[name]) for each in records] for name in ("age", "cost"))
    slope = linear_regression(ages, costs).slope
    assert len(records) == 200
    assert mark(exercise.parts[:1], [f"{slope:.3f}"])[0].outcome == "correct"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("'d', x=[1/3]", "Round them"),
        ("'d', x=['=1+1']", "for a formula"),
        ("'../d', x=[1]", "letters, digits"),
        ("'d', x=[1], y=[1, 2]", "same length"),
        ("'d'", "needs a column"),
    ],
)
def test_a_file_that_would_mislead_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        family_of(f'prompt = "<<data_file({call})>>"\nanswer = "k"\nlet.k = 1').variant(0)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('hand_in = "text"\nanswer = "1"', "has no “answer”"),
        ('hand_in = "text"\naccept = ["pdf"]', "is for a file"),
        ('hand_in = "file"\nlimit = 11', "at most 10 MB"),
        ('hand_in = "file"\naccept = ["exe"]', "must be one of pdf"),
        ('answer = "1"\nlimit = 5', "needs “hand_in”"),
    ],
)
def test_a_key_that_does_not_suit_the_part_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        family_of(f'prompt = "Why?"\n{keys}')


def test_moodle_gets_an_essay_for_each_hand_in_and_the_points_add_up():
    quiz = fromstring(exported(problem_set(ESSAY), "moodle"))
    asked = [each for each in quiz if each.get("type") != "category"]
    found = [
        (it.get("type"), it.findtext("defaultgrade"), it.findtext("attachments")) for it in asked
    ]
    assert found == [("numerical", "3", None), ("essay", "3", "0"), ("essay", "3", "1")]
    assert len(quiz) == 6


def test_canvas_gets_an_essay_an_upload_and_the_data():
    def members(source):
        with zipfile.ZipFile(io.BytesIO(exported(source, "qti"))) as zipped:
            return {name: zipped.read(name).decode() for name in zipped.namelist()}

    kinds = re.findall(r">(\w+)_question<", "".join(members(problem_set(ESSAY)).values()))
    assert kinds == ["numerical", "essay", "file_upload"]
    files = members(family_of(WITH_DATA))
    ((name, data),) = [each for each in files.items() if each[0].endswith("claims.csv")]
    assert (data[:9], name in files["imsmanifest.xml"]) == ("age,cost\n", True)


@pytest.mark.parametrize("form", ["html", "json"])
def test_a_handout_and_json_have_the_rubric(form):
    assert "Starts from the root" in html.unescape(exported(problem_set(ESSAY), form).decode())
