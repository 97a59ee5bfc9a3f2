import html
import io
import re

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from prunecv.jobs.bounds import Bounds
from prunecv.jobs.queue import Queue
from prunecv.lab import Settings
from prunecv.web.lab.forms import as_fields, read_form
from tests.browser.harness import until
from tests.jobs.shelves import full_disk, stored
from tests.misreadings import MISREAD
from tests.parsing.test_tables import workbook, zipped

NAME = "<img src=x>"
ROWS = [
    f"{n},{n % 7},{'?' if n == 5 else n * 7 % 23},{'=yes' if n % 7 > 3 else 'no'}"
    for n in range(1, 61)
]
DATA = "\n".join([f"id,{NAME},age,lapsed", *ROWS]).encode()


def token(client):
    return re.search(r'csrf_token" value="([^"]+)', client.get("/lab").text)[1]


def post(client, address, **fields):
    return client.post(address, data={"csrf_token": token(client), **fields})


def finished(client, address):
    until(lambda: 'id="progress"' not in client.get(address).text)
    return client.get(address)


def upload(client, data=DATA):
    address = post(client, "/lab/upload", file=(io.BytesIO(data), f"{NAME}.csv")).location
    return address, finished(client, address)


def test_an_upload_is_previewed_with_its_gaps_and_ids_and_its_text_stays_text(client):
    address, preview = upload(client)
    assert "“id” looks like an ID" in preview.text
    assert "“age” is missing in 1 record" in preview.text
    story = client.get(
        post(client, address, target="lapsed", folds="3", predictor=[NAME, "age"]).location
    )
    assert "Selected: 2 leaves" in story.text
    assert "placed by surrogate splits: 1 record" in story.text
    for file in re.findall(r'href="([^"]+)" download', story.text):
        text = client.get(html.unescape(file)).text
        assert not re.search(r"(^|,)=", text, re.MULTILINE)
        assert "<img" not in text or ".svg" not in file
    assert "<img" not in preview.text + story.text + client.get("/lab").text


def test_an_upload_is_seen_only_by_its_sender_and_can_be_deleted(app, client):
    address, _ = upload(client)
    stranger = app.test_client()
    for path in ("?target=age", "/story/files/records.csv?target=age", "/story/pruned?target=age"):
        assert client.get(address + path).status_code == 200
        assert stranger.get(address + path).status_code == 404
    assert post(stranger, address + "/delete").status_code == 404
    assert post(client, address + "/delete").status_code == 303
    assert client.get(address).status_code == 404
    assert stored(app.extensions["store"]) == (0, 0)


@pytest.mark.both_databases
def test_a_study_of_an_upload_is_deleted_with_it(store, client):
    address, _ = upload(client)
    study = post(client, f"{address}/reshuffle", target="lapsed", folds="3", runs="5").location
    assert "Only the folds changed" in finished(client, study).text
    assert stored(store)[0] == 2
    post(client, address + "/delete")
    assert stored(store) == (0, 0)


def test_a_full_disk_is_reported_and_the_lab_works_again_once_there_is_room(store, client):
    data = DATA + b"\n" + "\n".join(ROWS * 500).encode()
    with full_disk(store):
        reply = post(client, "/lab/upload", file=(io.BytesIO(data), "big.csv"))
    assert (reply.status_code, "Not saved" in reply.text) == (503, True)
    assert stored(store) == (0, 0)
    assert "30,060 records" in upload(client, data)[1].text


@pytest.mark.parametrize(
    "address", ["/lab/upload", "/lab/hitters", "/lab/x/delete", "/lab/hitters/grid/cancel"]
)
def test_whatever_changes_something_needs_a_token(client, address):
    assert client.post(address).status_code == 400


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped("xl/worksheets/sheet1.xml", b" " * 130_000_000), "unpacks to more than"),
        (workbook({"A1": "a", "B1": "b", "XFD1048576": 1}), "reaches past the limit"),
        (b'x,y\n1,"2\n' + b"3,4\n" * 500, "Line 2 has a stray quotation mark"),
    ],
    ids=["zip-bomb", "far-cell", "unclosed-quote"],
)
def test_an_unreadable_upload_gets_a_clear_message(client, data, message):
    _, page = upload(client, data)
    assert (page.status_code, message in page.text) == (422, True)


def test_ten_megabytes_are_taken_and_more_are_refused(client):
    line = b"1.23456789012345678," * 9 + b"5.5\n"
    fits = b"a,b,c,d,e,f,g,h,i,j\n" + (line + line.replace(b"1", b"2")) * 25_000
    assert len(fits) > 9_000_000
    assert "50,000 records in 10 columns" in upload(client, fits)[1].text
    reply = post(client, "/lab/upload", file=(io.BytesIO(fits * 2), "big.csv"))
    assert "larger than the limit of 10 MB" in reply.text


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"target": "lapsed", "folds": "90"}, "90 folds cannot be made"),
        ({"target": "id"}, "looks like an ID"),
        ({"target": "age", "min_leaf": "many"}, 'name="min_leaf" value="many"'),
        ({"target": "age", "test": "0.25"}, "is a percentage"),
    ],
)
def test_settings_that_cannot_work_are_explained_and_kept(client, fields, message):
    reply = post(client, upload(client)[0], **fields)
    assert (reply.status_code, message in reply.text) == (422, True)


def test_a_study_runs_in_the_background_and_can_be_cancelled(app, client):
    address = post(client, "/lab/hitters/reshuffle", runs="5").location
    assert "Only the folds changed" in finished(client, address).text
    assert client.get(address, headers={"HX-Request": "true"}).headers["HX-Refresh"] == "true"
    app.extensions["jobs"] = Queue(app.extensions["store"], Bounds(running=0))
    address = post(client, "/lab/hitters/reshuffle", runs="6").location
    cancel = html.unescape(re.search(r'action="([^"]+/cancel[^"]+)', client.get(address).text)[1])
    assert post(client, cancel).status_code == 303
    assert not re.search('id="progress"|answer-card', client.get(address).text)


def test_a_link_to_a_large_run_starts_nothing_until_asked(client):
    page = client.get("/lab/insurance?target=claim&folds=100")
    assert "This is a large run" in page.text
    assert (
        "Selected:"
        in finished(
            client, post(client, "/lab/insurance", target="claim", folds="100").location
        ).text
    )


def test_a_new_target_gets_its_own_predictors_and_never_a_copy(client):
    old = {"shown_target": "High", "predictor": ["Sales", "Price"], "criterion": "gini"}
    page = client.get(post(client, "/lab/carseats", target="Sales", **old).location).text
    ticked = re.findall(r'name="predictor" value="(\w+)" checked', page)
    assert "Price" in ticked
    assert not {"High", "Sales", "fold"} & set(ticked)


def test_a_typed_alpha_prunes_to_the_textbooks_tree(client):
    query = "target=LogSalary&predictor=Years&predictor=Hits&alpha=9,5"
    assert (
        "α from 9.210 to 23.73: 3 leaves" in client.get(f"/lab/hitters/story/pruned?{query}").text
    )


def test_settings_survive_the_trip_through_a_link():
    original = Settings(
        target="a:b",
        predictors=("x", "y z"),
        kinds={"x:1": "category"},
        costs={"p": {"q": 2.5}},
        fold_kind="grouped",
        fold_column="g",
        test_share=0.29,
        rule="one-se",
    )
    assert read_form(as_fields(original)) == original


FIELDS = (
    "target predictor kind criterion min_leaf max_depth folds fold_kind fold_column test seed se"
)
RUBBISH = [
    "",
    "0",
    "-1",
    "1e30",
    str(2**63),
    "\0",
    NAME,
    "٣",
    "sex",
    "number:sex",
    "category:year",
    "given",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=120)
@given(
    st.sampled_from(["", "/grid", "/story/pruned", "/story/fold", "/story/files/curves.svg"]),
    st.dictionaries(
        st.sampled_from(
            [*FIELDS.split(), "stop", "alpha", "fold", "true", "predicted", "cost", "depth"]
        ),
        st.sampled_from(RUBBISH),
        max_size=3,
    ),
)
def test_rubbish_never_breaks_a_lab_page(client, path, fields):
    reply = client.get(f"/lab/penguins{path}", query_string={"target": "species", **fields})
    assert reply.status_code in (200, 404, 422)
    assert "<img" not in reply.text


def ticks(page):
    return re.findall(r'name="predictor" value="([^"]+)" checked', page.text)


def test_ticks_outlive_a_change_of_target_but_a_copy_of_it_does_not(client):
    old = {"shown_target": "Hits", "predictor": ["Salary", "Years", "Walks"]}
    page = client.get(post(client, "/lab/hitters", target="LogSalary", **old).location)
    assert set(ticks(page)) == {"Years", "Walks"}


def test_an_unticked_column_cannot_fail_the_first_run(client):
    address, preview = upload(client, (MISREAD / "lab-one-bad-cell.csv").read_bytes())
    assert "income" in ticks(preview)
    form = {"shown_target": "", "target": "cost"}
    assert "Row 2" in post(client, address, **form, predictor=ticks(preview)).text
    page = client.get(post(client, address, **form, predictor=["age", "smoker"]).location)
    assert (page.status_code, ticks(page)) == (200, ["age", "smoker"])


def test_an_upload_past_the_limit_is_refused_and_deletes_nothing(app, client):
    app.extensions["jobs"] = Queue(app.extensions["store"], Bounds(kept=2))
    first, _ = upload(client)
    upload(client, b"not a table")
    upload(client)
    refusal = post(client, "/lab/upload", file=(io.BytesIO(DATA), "third.csv"))
    assert (refusal.status_code, "Delete one" in refusal.text) == (422, True)
    assert client.get(first).status_code == 200


def test_another_sheet_can_be_chosen_without_sending_the_file_again(client):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, count in (("Small", 12), ("Large", 30)):
        sheet = book.create_sheet(name)
        for row in [["x", "y"], *([n % 5, n % 3] for n in range(count))]:
            sheet.append(row)
    book.save(file)
    address, preview = upload(client, file.getvalue())
    assert "30 records" in preview.text
    other = post(client, f"{address}/sheet", sheet="Small").location
    assert "12 records" in finished(client, other).text
    assert client.get("/lab").text.count("/delete") == 1


def test_runs_under_way_are_listed_and_can_be_cancelled_there(app, client):
    app.extensions["jobs"] = Queue(app.extensions["store"], Bounds(running=0))
    post(client, "/lab/hitters/reshuffle", runs="5")
    (cancel,) = re.findall(r'action="([^"]+/cancel[^"]*)"', client.get("/lab").text)
    assert post(client, html.unescape(cancel), from_index="1").location == "/lab"
    assert "under way" not in client.get("/lab").text


def test_a_studys_link_shows_its_result_to_another_browser(app, client):
    link = post(client, "/lab/hitters/reshuffle", runs="5").location
    headline = re.search(r'answer-card">\s*<h2>(.*)</h2>', finished(client, link).text)[1]
    assert headline in app.test_client().get(link).text


def test_the_address_keeps_the_slider_and_the_fold_together(client):
    current = {"HX-Current-URL": "http://localhost/lab/hitters?stop=2"}
    link = client.get("/lab/hitters/story/fold?fold=3", headers=current).headers["HX-Replace-Url"]
    page = client.get(link).text
    assert 'data-stop="2"' in page
    assert "Showing fold 4" in page


def test_a_large_fold_table_has_an_address_that_gives_the_labs_choice(app, client):
    page = client.get("/lab/hitters?target=LogSalary&folds=12&min_leaf=2&min_split=4").text
    link = html.unescape(re.search(r'href="(/calculators/folds\?[^"]+)"', page)[1])
    assert re.search(r"Selected: \d+ leaves", page)[0] in app.test_client().get(link).text


def score(client, page, content, **fields):
    address = html.unescape(re.search(r'action="([^"]+/scores[^"]*)"', page.text)[1])
    return post(client, address, file=(io.BytesIO(content), f"{NAME}.csv"), **fields)


def test_each_sheet_of_one_workbook_is_scored_by_its_name(client):
    address, _ = upload(client)
    story = client.get(post(client, address, target="lapsed", predictor=NAME).location)
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, count in (("Old", 3), ("New", 2)):
        sheet = book.create_sheet(name)
        for row in [["age", NAME], *([n, n] for n in range(count))]:
            sheet.append(row)
    book.save(file)
    for name, count in (("", 3), ("New", 2)):
        place = score(client, story, file.getvalue(), sheet=name).location
        assert f"Scored {count} records" in finished(client, place).text


def test_new_records_are_scored_once_and_only_for_their_sender(app, store, client):
    address, _ = upload(client)
    story = client.get(post(client, address, target="lapsed", predictor=NAME).location)
    new = f"age,{NAME}\n3,6\n,0\n".encode()
    place = score(client, story, new).location
    page = finished(client, place)
    assert score(client, story, new).location == place
    assert stored(store)[0] == 2
    assert "Scored 2 records" in page.text
    assert "<img" not in page.text
    file = re.search(r'href="([^"]+)" download', page.text)[1]
    assert client.get(file).text.splitlines()[1:] == ["3,6,'=yes,1,0", ",0,no,0,1"]
    assert {app.test_client().get(each).status_code for each in (place, file)} == {404}
    post(client, address + "/delete")
    assert stored(store) == (0, 0)


def test_a_file_that_cannot_be_scored_says_why_and_offers_another_try(client):
    page = finished(client, score(client, client.get("/lab/hitters"), b"Years,Runs\n1,2").location)
    assert (page.status_code, "no column called “Hits”" in page.text) == (422, True)
    assert "Score another file" in page.text


def test_an_exposure_and_an_order_go_from_the_form_into_the_link(client):
    ticked = ["vehicle_group", "exposure"]
    order = {"kind": "ordered:vehicle_group", "ordered": "vehicle_group", "order": "E, D, C, B, A"}
    fields = {"target": "claims", "exposure": "exposure", "predictor": ticked, "folds": "3"}
    page = client.get(post(client, "/lab/portfolio", **fields, **order).location).text
    assert "predicts claims per unit of exposure from vehicle_group." in page
    assert "vehicle_group is E or D" in page
    assert 'name="order" value="E,D,C,B,A"' in page


def test_an_upload_does_not_offer_its_fold_numbers_as_the_target(client):
    _, preview = upload(client, b"x,cost,fold\n1,5,1\n4,2,2\n2,7,1")
    assert '<option value="cost" selected>' in preview.text
