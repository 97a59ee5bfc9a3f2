"""What can be found: each page's text and terms, gathered at the first search."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from markdown_it.token import Token

from prunecv.blocks.markup import as_words
from prunecv.catalogue.calculators import CALCULATORS
from prunecv.catalogue.families import families
from prunecv.catalogue.syllabus import chapter_titles
from prunecv.lessons import prose
from prunecv.lessons.catalogue import lessons, references
from prunecv.lessons.lesson import Lesson
from prunecv.lessons.search.words import plain, terms, words
from prunecv.questions.family import Family

_PLACEHOLDER = re.compile(r"<<.*?>>", re.DOTALL)


@dataclass(frozen=True)
class Passage:
    """A stretch of a page. One that starts at a `heading` can be reached by its `anchor`."""

    text: str
    heading: str = ""
    anchor: str = ""

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.run.split())

    @cached_property
    def run(self) -> str:
        """Its terms in order, each between spaces, in which to look for a phrase."""
        return f" {' '.join(terms(f'{self.heading} {self.text}'))} "


@dataclass(frozen=True)
class SearchablePage:
    """A page that can be found.

    Its `keywords` count as its summary does, and its `wording` as a section. Neither is shown.
    """

    kind: str
    path: str
    title: str
    summary: str
    chapter: str = ""
    keywords: str = ""
    sections: Sequence[Passage] = ()
    wording: str = ""

    @cached_property
    def name(self) -> Passage:
        return Passage(self.title)

    @cached_property
    def about(self) -> Passage:
        headings = " ".join(each.heading for each in self.sections)
        return Passage(f"{self.summary} {self.keywords} {self.path.split('/')[-1]} {headings}")

    @cached_property
    def counts(self) -> Counter[str]:
        passages = (
            self.name,
            self.about,
            Passage(f"{self.chapter} {self.wording}"),
            *self.sections,
        )
        return sum((each.counts for each in passages), Counter())


def _spelled(tex: str) -> str:
    return as_words("$" + " ".join(tex.replace(r"\allowbreak", " ").split()) + "$")


def _text(token: Token) -> str:
    if token.type.startswith("math_"):
        return _spelled(token.content)
    if token.children:
        return "".join(map(_text, token.children))
    return token.content if token.type in ("text", "code_inline") else " " * ("break" in token.type)


def _sections(page: Lesson) -> Iterator[Passage]:
    heading, anchor, texts = "", "", [f"{goal}." for goal in page.goals]
    tokens = iter(prose.parse(page.body))
    for token in tokens:
        if token.type == "heading_open" and token.attrGet("id"):
            yield Passage(" ".join(texts), heading, anchor)
            heading, anchor, texts = _text(next(tokens)), str(token.attrGet("id")), []
        elif text := _text(token):
            # Without a stop, a displayed formula would run into what follows it.
            texts.append(text + "." * token.type.startswith("math_block"))
    yield Passage(" ".join(texts), heading, anchor)


def _wording(family: Family) -> str:
    """The names of its cases, and its prompts without their placeholders."""
    prompts = [form.prompt for form in (family.file, *family.file.form)]
    return _PLACEHOLDER.sub(" ", " ".join([*family.cases, *prompts]))


@cache
def entries() -> Sequence[SearchablePage]:
    chapters = chapter_titles()
    pages = [
        SearchablePage(
            "Lesson" if page.number else "Formula sheet" if page.is_sheet else "Reference",
            f"/lessons/{page.slug}",
            page.title,
            page.summary,
            chapters.get(page.chapter, ""),
            " ".join([*page.goals, *page.families]),
            tuple(_sections(page)),
        )
        for page in (*lessons().values(), *references().values())
    ]
    exercises = [
        SearchablePage(
            "Exercise",
            f"/practice/{slug}",
            family.title,
            family.summary,
            chapters[family.chapter],
            family.file.outcome,
            wording=_wording(family),
        )
        for slug, family in families().items()
    ]
    calculators = [
        SearchablePage("Calculator", f"/calculators/{slug}", each.title, each.summary)
        for slug, each in CALCULATORS.items()
    ]
    tables = SearchablePage(
        "Reference",
        "/tables",
        "Statistical tables",
        "The normal distribution function, and quantiles of t and χ² (chi-square).",
        keywords="z Student critical value percentile",
    )
    return (*pages, *exercises, *calculators, tables)


@cache
def vocabulary() -> Mapping[str, int]:
    """Each term, with the number of pages that have it."""
    return Counter(term for entry in entries() for term in entry.counts)


@cache
def spellings() -> Sequence[str]:
    """The words as they are written, from which to correct a query."""
    texts = (
        text
        for entry in entries()
        for text in (entry.title, entry.about.text, *(each.text for each in entry.sections))
    )
    return sorted(map(plain, {word[0] for text in texts for word in words(text)}))
