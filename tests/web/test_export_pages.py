import html
import io
import re

import pytest

from prunecv.catalogue.families import families
from prunecv.catalogue.sets import bundled_sets
from prunecv.web.exports import export_page
from tests.export.samples import OWN, exported, problem_set
from tests.using import User, value_of


def upload(client, data, **fields):
    form = {"source": "ensembles", "format": "moodle", "file": (io.BytesIO(data), "set.toml")}
    return client.post("/export", data=form | fields)


def menu(page, name):
    return re.findall(
        r'value="([^"]+)"', re.search(rf'(?s)<select id="{name}".*?</select>', page)[0]
    )


def test_the_chapters_offer_everything_once_between_them(client):
    chapters = menu(client.get("/export").text, "chapter")
    pages = [client.get(f"/export?chapter={slug}").text for slug in chapters]
    offered = [source for page in pages for source in menu(page, "source")]
    assert sorted(offered) == sorted([*families(), *bundled_sets(), "mock-exam"])


def test_an_unknown_chapter_opens_at_the_source(client):
    page = client.get("/export?chapter=nothing&source=random-walks").text
    assert '<option value="time-series" selected>' in page
    assert '<option value="random-walks" selected>' in page


def test_the_form_starts_from_the_linked_source(client):
    page = client.get("/export?source=boosting").text
    assert "fit-a-line" not in page
    assert '<option value="boosting" selected>' in page


def test_the_form_keeps_a_mock_exam_that_it_refuses(client):
    page = client.get("/export?source=mock-exam&format=html&variants=200").text
    assert '<option value="mock-exam" selected>' in page
    assert 'value="five-choice" checked' in page


def test_no_family_hides_a_set_of_the_same_name():
    assert not families().keys() & bundled_sets().keys()


def test_each_browser_has_a_seed_of_its_own_and_keeps_it(app, client):
    browsers = [client, client, app.test_client(), app.test_client()]
    seeds = [value_of(each.get("/export"), "seed") for each in browsers]
    assert (seeds[0], len(set(seeds))) == (seeds[1], 3)


def test_the_form_comes_back_as_the_paper_was_printed_and_links_to_its_key(client):
    order = {"source": "boosting", "variants": "3", "seed": "77", "style": "five-choice"}
    paper = client.get("/export", query_string=order | {"format": "html", "printed": "questions"})
    form = client.get("/export")
    assert value_of(form, "seed") == "77"
    assert 'value="five-choice" checked' in form.text
    key = client.get("/export" + html.unescape(re.search(r'href="([^"]+)">Key', form.text)[1]))
    labels = [set(re.findall(r"Version \d · \w+", each.text)) for each in (paper, key)]
    assert (labels[0], len(labels[0])) == (labels[1], 3)


def test_an_assignment_has_one_seed_in_every_browser(course):
    first, second = (f"{course.assign().path}/export" for _ in range(2))
    other = User(course.app)
    other.sign_in(course.teacher.username)
    seeds = [
        value_of(user.get(path), "seed")
        for user, path in [(course.teacher, first), (other, first), (other, second)]
    ]
    assert seeds[0] == seeds[1] != seeds[2]


@pytest.mark.parametrize(("form", "versions"), [("moodle", 30), ("html", 1)])
def test_a_bank_has_enough_versions_unless_told_otherwise(client, form, versions):
    assert value_of(client.get("/export"), "variants") == ""
    fields = {"source": "boosting", "format": form, "variants": "", "seed": 8}
    response = client.post("/export", data=fields, follow_redirects=True)
    assert response.data == exported(families()["boosting"], form, versions, seed=8)


@pytest.mark.parametrize(
    ("form", "media_type", "disposition"),
    [
        ("html", "text/html", "inline; filename=boosting.html"),
        ("moodle", "application/xml", "attachment; filename=boosting-moodle.xml"),
        ("qti", "application/zip", "attachment; filename=boosting-qti.zip"),
        ("json", "application/json", "attachment; filename=boosting.json"),
    ],
)
def test_the_form_gives_the_command_lines_file(client, form, media_type, disposition):
    fields = {"source": "boosting", "format": form, "variants": 3, "seed": 8}
    response = client.post("/export", data=fields, follow_redirects=True)
    assert response.data == exported(families()["boosting"], form, 3, seed=8)
    assert (response.mimetype, response.headers["Content-Disposition"]) == (media_type, disposition)
    assert response.headers["Cache-Control"] == "no-store"


def test_a_handout_has_one_policy_which_allows_no_script(client):
    (policy,) = client.get("/export?format=html").headers.getlist("Content-Security-Policy")
    assert policy.startswith("default-src 'none'; style-src 'sha256-")
    assert "script" not in policy


def test_an_uploaded_set_takes_the_place_of_the_list(client):
    response = upload(client, f"title = 'Week 6'\n{OWN}".encode())
    assert response.data == exported(problem_set(OWN), "moodle")


@pytest.mark.parametrize(
    ("title", "name"), [(r"../a\"; b\r\nX: y", "a-b-x-y"), ("決定木", "problems")]
)
def test_a_title_cannot_reach_the_headers(client, title, name):
    response = upload(client, f'title = "{title}"\n{OWN}'.encode())
    assert response.headers["Content-Disposition"] == f"attachment; filename={name}-moodle.xml"


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"title =", "Not valid TOML"), (b"\xff\xfe", "UTF-8"), (b"#" * 200_001, "limit of 200 kB")],
    ids=["broken", "utf-16", "large"],
)
def test_a_bad_upload_is_explained_and_must_be_chosen_again(client, data, message):
    response = upload(client, data, seed="77")
    assert response.status_code == 422
    assert message in response.text
    assert 'accept=".toml" required' in response.text
    assert 'name="seed" value="77"' in response.text


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("format=doc", "The format must be"),
        ("format=html&variants=many", "must be a whole number"),
        ("format=html&variants=201", "from 1 to 200"),
        ("format=qti&variants=200&source=choosing-a-tree", "allows up to 100 versions"),
        ("format=html&seed=-1", "The seed must be from 0"),
        ("format=html&style=oral", "free-response or five-choice"),
        ("format=html&printed=", "What to print"),
        ("format=json&source=problems/sets/ensembles.toml", "is not a family or a bundled set"),
    ],
)
def test_a_bad_request_gets_the_form_with_the_reason(client, query, message):
    response = client.get(f"/export?{query}")
    assert response.status_code == 422
    assert message in response.text


def test_another_route_can_offer_any_set(app):
    source = problem_set(OWN, "<Week 6>")

    def answer(query):
        with app.test_request_context(f"/homework/export{query}"):
            response = app.make_response(export_page(source, ("Homework", "/homework")))
            return b"".join(response.response)

    page = answer("").decode()
    assert '<form class="card export" action="/homework/export">' in page
    assert '<a href="/homework">Homework</a>' in page
    assert "&lt;Week 6&gt;" in page
    assert 'name="source"' not in page
    assert answer("?format=qti&source=ensembles") == exported(source, "qti")


def test_an_exercise_links_to_its_export_unless_that_would_name_the_method(client):
    assert 'href="/export?source=boosting"' in client.get("/practice/boosting/1").text
    assert "/export" not in client.get("/practice/mixed/1").text
