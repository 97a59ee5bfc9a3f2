import re
from html import unescape

import pytest

from prunecv.lessons.search import index, ranking, search
from prunecv.lessons.search.index import Passage, SearchablePage
from prunecv.lessons.search.words import terms
from tests.using import words


def paths(query):
    return [each.entry.path for each in search(query).results]


@pytest.fixture
def only(monkeypatch):
    """Puts these entries in the catalogue's place."""

    def forget():
        index.vocabulary.cache_clear()
        index.spellings.cache_clear()

    def use(*entries):
        for module in (index, ranking):
            monkeypatch.setattr(module, "entries", lambda: entries)
        forget()

    yield use
    forget()


def page(path, title="Title", summary="Summary", body=""):
    return SearchablePage("Lesson", path, title, summary, sections=[Passage(body, "Part", "part")])


@pytest.mark.parametrize(
    "same",
    [
        "lambda λ Λ LAMBDAS 𝜆",
        "sigma \u03c3 Σ ς",
        "naive naïve NAÏVE nai\u0308ve",
        "tree Trees",
        "leaf leaves",
        "class classes",
        "bias biases",
        "penalty penalties",
        "analysis analyses",
        "prune pruned pruning",
        "generalised generalized",
        "neighbour neighbors",
        "R² r2",
    ],
)
def test_the_forms_of_a_word_are_one_term(same):
    assert len(terms(same)) == len(same.split())
    assert len({*terms(same)}) == 1


def test_short_names_stay_apart():
    assert len({*terms("SSE SS RSS MSE MS SE AIC BIC")}) == 8


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("weakest link", "/practice/weakest-link"),
        ("Pooling the folds", "/lessons/pooling-folds"),
        ("choosing alpha", "/lessons/choosing-alpha"),
        ("what is boosting?", "/practice/boosting"),
        ("nested", "/calculators/nested"),
        ("tree formulas", "/lessons/formula-sheet"),
        ("chi-square table", "/tables"),
        ("random forests", "/practice/bagging-forests"),
        ("impur", "/practice/node-impurity"),
    ],
)
def test_the_obvious_page_is_among_the_first_three(query, wanted):
    assert wanted in paths(query)[:3]


def test_a_greek_name_finds_its_letter_in_a_formula():
    assert paths("lambda") == paths("λ")
    (result,) = (
        it
        for it in search("lambda boosting").results
        if it.entry.kind == "Lesson" and it.entry.chapter == "Bagging, forests and boosting"
    )
    assert ("λ", True) in result.snippet


def test_a_title_beats_a_summary_which_beats_a_body_and_every_word_is_needed(only):
    only(
        page("/apart", body="A fox, and something red"),
        page("/body", body="A red fox"),
        page("/half", title="Red"),
        page("/summary", summary="A red fox"),
        page("/title", title="Red foxes"),
    )
    assert paths("red fox") == ["/title", "/summary", "/body", "/apart"]


def test_a_snippet_is_the_text_round_the_match_and_markup_in_it_stays_text(only, client):
    only(page("/p", body="far " * 50 + "if a <b>needle</b> & so " + "on " * 50))
    text = client.get("/search?q=needles").text
    assert "if a &lt;b&gt;<mark>needle</mark>&lt;/b&gt; &amp; so" in text
    assert 'href="/p#part"' in text
    assert text.count("far ") < 10


def test_no_formula_is_indexed_as_tex():
    assert [it.path for it in index.entries() for each in it.sections if "\\" in each.text] == []


def test_every_result_leads_to_a_page_and_its_section(client):
    links = re.findall(r'<h3><a href="(.*?)"', client.get("/search?q=weakest").text)
    assert any("#" in link for link in links)
    for path, _, anchor in (unescape(link).partition("#") for link in links):
        reply = client.get(path, follow_redirects=True)
        assert reply.status_code == 200
        assert not anchor or f'id="{anchor}"' in reply.text


@pytest.mark.parametrize("query", ['"><b>x</b>', "\x00", "(", "\\", "", " ", "é" * 5000, "\u0301"])
def test_any_query_gives_a_page_with_no_markup_of_its_own(client, query):
    reply = client.get("/search", query_string={"q": query})
    assert reply.status_code == 200
    assert not re.search("<b>|\x00|é{101}", reply.text)


def test_the_query_and_the_results_are_bounded():
    assert paths("fold " * 8 + "zzzz") == paths("fold " * 9) != []
    found = search("tree")
    assert len(found.results) == 20 < found.total


def test_an_empty_result_mends_the_spelling_and_offers_the_chapters(client):
    reply = client.get("/search?q=entorpy")
    assert "Nothing was found for “entorpy”" in words(reply)
    assert 'href="/search?q=entropy"' in reply.text
    assert 'href="/chapters/pruning' in reply.text


def test_words_that_never_meet_are_offered_one_by_one(only):
    only(page("/a", title="Red"), page("/b", title="Fox"))
    assert search("red fox zzzz").suggestions == ["red", "fox"]
