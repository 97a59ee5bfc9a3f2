"""The manual's examples run, its links lead somewhere, and it leaves no family out."""

import re

import pytest

from prunecv.catalogue.calculators import CALCULATORS
from prunecv.catalogue.families import families
from prunecv.catalogue.manual import PAGES
from prunecv.catalogue.sets import read_set
from prunecv.questions.marking import mark
from prunecv.render.proofing import try_out
from tests.browser.harness import ROOT

DOCS = ROOT / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))], ids=lambda p: p.name
)
def test_every_link_leads_to_a_file(page):
    targets = re.findall(r"\]\((?!https?:|/)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_link_to_a_section_finds_its_heading():
    def anchors(page):
        headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}

    lost = [
        f"{page.name}: {target}#{anchor}"
        for page in [*ROOT.glob("*.md"), *DOCS.glob("*.md")]
        for target, anchor in re.findall(r"\]\(([\w./-]+\.md|)#([^)]+)\)", page.read_text())
        if anchor not in anchors(page.parent / target if target else page)
    ]
    assert lost == []


@pytest.mark.parametrize("page", PAGES)
def test_a_generated_page_is_up_to_date(page):
    assert (DOCS / page).read_text() == PAGES[page](), "Run make docs."


def test_every_calculator_option_is_listed():
    sections = (DOCS / "calculators.md").read_text().split("\n## ")
    for slug, calculator in CALCULATORS.items():
        (section,) = [section for section in sections if section.startswith(f"`{slug}`")]
        assert all(f"`{option.name}`" in section for option in calculator.options)


def test_every_family_has_an_example_of_fixed_numbers_that_works():
    examples = blocks(DOCS / "families.md", "toml")
    problem_set = read_set('title = "All"\n' + "\n".join(examples))
    slugs = {slug for slug in families() if not slug.endswith("-statements")}
    assert {problem.family.slug for problem in problem_set.problems} == slugs
    assert problem_set.warnings() == []


def test_the_example_of_an_own_question_works():
    (problem,) = read_set('title = "T"\n' + blocks(DOCS / "problem-sets.md", "toml")[1]).problems
    parts = problem.fixed.exercise.parts
    assert [mark(parts, [text])[0].outcome for text in ("7", "12")] == ["correct", "mistake"]


@pytest.mark.parametrize("example", blocks(DOCS / "questions.md", "toml"), ids=lambda it: it[:20])
def test_an_example_of_a_question_draws_without_a_warning(example):
    assert try_out(read_set(example).problems[0].family, 30) == []
