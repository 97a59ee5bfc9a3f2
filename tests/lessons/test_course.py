import re
from fractions import Fraction
from itertools import product

import pytest
from pydantic import ValidationError

from prunecv.catalogue.exhibits import EXHIBITS
from prunecv.catalogue.families import families
from prunecv.exhibits import Slider
from prunecv.lessons import lesson_for, lessons, references
from prunecv.lessons.lesson import read_lesson
from prunecv.paths import PROBLEMS
from prunecv.render.html import html

PAGES = {**lessons(), **references()}
EXPLORERS = [
    pytest.param(piece, id=piece.title)
    for lesson in PAGES.values()
    for piece in lesson.pieces
    if piece.kind == "explorer"
]


def page(body):
    return read_lesson("trial", f'+++\ntitle = "T"\nsummary = "S"\n+++\n{body}')


def test_the_lessons_are_numbered_from_one_without_a_gap():
    assert [each.number for each in lessons().values()] == [*range(1, len(lessons()) + 1)]


def test_every_family_leads_to_a_lesson_and_no_two_lessons_claim_one():
    taught = [slug for lesson in lessons().values() for slug in lesson.families]
    assert sorted(taught) == sorted(set(taught) & set(families()))
    assert [slug for slug in families() if lesson_for(slug) is None] == ["statements"]


def test_a_family_leads_to_its_lesson():
    assert lesson_for("one-se-rule").slug == "selecting-a-size"
    assert lesson_for("nothing") is None


@pytest.mark.parametrize("slug", lessons())
def test_a_lesson_has_every_ingredient_and_is_a_ten_minute_read(slug):
    lesson = lessons()[slug]
    assert {each.kind for each in lesson.pieces} >= {"display", "explorer", "worked", "check"}
    assert lesson.goals
    assert "## The usual mistakes" in lesson.body
    assert {each.family.slug for each in lesson.pieces if each.kind == "check"} >= {
        *lesson.families
    }
    assert 850 <= len(re.sub(r"```.*?```", "", lesson.body, flags=re.S).split()) <= 1300


def test_every_exhibit_is_used():
    bodies = "".join(lesson.body for lesson in PAGES.values())
    assert {*re.findall(r"```exhibit\n(.*)\n", bodies)} == {*EXHIBITS}


@pytest.mark.parametrize("explorer", EXPLORERS)
def test_an_explorer_draws_at_its_extremes_and_they_differ(explorer):
    corners = product(*[(slider.low, slider.high) for slider in explorer.sliders])
    views = [explorer.view(*corner) for corner in corners]
    assert views[0].says != views[-1].says
    for view in views:
        assert not re.search(r"\b(nan|inf|None)\b", view.says + html(view.blocks))
    for slider in explorer.sliders:
        for stop in (slider.low, slider.start, slider.high):
            assert slider.read(slider.written(stop)) == stop


@pytest.mark.parametrize(
    ("typed", "read"),
    [("2.5", 2.5), ("2.6", 2.5), ("-7", 1), ("1e9", 4), ("", 2), ("nan", 2), ("1/0", 2), ("x", 2)],
)
def test_a_slider_takes_the_nearest_stop_or_else_its_start(typed, read):
    assert Slider("x", "X", 1, 4, 2, Fraction(1, 2)).read(typed) == read


def test_a_check_keeps_to_its_cases_and_changes_with_the_seed_and_the_draw():
    (check,) = page("```check\nchoose-size tie clear\n```").pieces
    seeds = [check.variant(seed, draw).seed for seed in range(5) for draw in range(5)]
    assert len({*seeds}) == 25
    assert {check.family.case_of(seed) for seed in seeds} == {"tie", "clear"}
    assert check.variant(0, 0).seed == seeds[0]


def test_prose_has_formulas_but_no_raw_html_and_prices_stay_prices():
    (prose,) = page("It is $x$, from $500 and $1,200. <script>1</script> [A](/lab)").pieces
    assert prose.html.count("<math") == 1
    assert "</math>,</span>" in prose.html
    assert "$500 and $1,200" in prose.html
    assert "<script" not in prose.html
    assert 'href="/course/lab"' in prose.under("/course")


@pytest.mark.parametrize(
    ("fence", "complaint"),
    [
        ("check\nchoose-size tye", "no case tye"),
        (
            'calculate\ncalculator="subtrees"\nasks=""\ntable="leaves,risk\\n1,5"\nomit=["Nope"]',
            "no step 'Nope'",
        ),
    ],
)
def test_a_mistyped_name_in_a_fence_is_refused(fence, complaint):
    with pytest.raises(ValueError, match=complaint):
        _ = page(f"```{fence}\n```").pieces


def test_an_unknown_key_in_the_front_matter_is_refused():
    with pytest.raises(ValidationError, match="goal"):
        read_lesson("trial", '+++\ntitle = "T"\nsummary = "S"\ngoal = "G"\n+++\n')


def test_the_manual_lists_every_lesson_and_its_example_builds():
    manual = (PROBLEMS.parent / "docs" / "lessons.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `([a-z-]+)` \|.*\|.*\|$", manual, flags=re.M) == [*lessons()]
    example = read_lesson("trial", re.search(r"````markdown\n(.*)````", manual, flags=re.S)[1])
    assert [each.kind for each in example.pieces] == ["prose", "explorer", "worked", "check"]
