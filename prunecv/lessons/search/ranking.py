"""A query, into the pages that have all its words, best first, each with a snippet."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from prunecv.lessons.search.index import Passage, SearchablePage, entries, spellings, vocabulary
from prunecv.lessons.search.words import plain, term, terms, words

MAX_QUERY = 100
MAX_WORDS = 8
MAX_RESULTS = 20

_FILLERS = frozenset(
    terms("a an and are by do does for how i in is it of on or the to vs what when why with")
)
_SHORTEST_PREFIX = 4
_PREFIX_WORTH = 0.4
_IN_TITLE, _IN_SUMMARY, _IN_BODY = 5, 2, 4
_SNIPPET_WORDS, _WORDS_BEFORE = 30, 7

# For one word of a query: each term that matches it, and what that match is worth.
Matches = Mapping[str, float]


@dataclass(frozen=True)
class Result:
    """`snippet` is plain text in pieces, each with whether it matched. It is from the `passage`."""

    entry: SearchablePage
    passage: Passage
    snippet: Sequence[tuple[str, bool]]


@dataclass(frozen=True)
class Found:
    """The best of `total` results. With none, `suggestions` are queries that do find something."""

    query: str
    total: int
    results: Sequence[Result]
    suggestions: Sequence[str]


def search(typed: str) -> Found:
    query = " ".join("".join(it if it.isprintable() else " " for it in typed[:MAX_QUERY]).split())
    every = [word[0] for word in words(query)]
    telling = ([word for word in every if term(word) not in _FILLERS] or every)[:MAX_WORDS]
    if not telling:
        return Found(query, 0, (), ())
    wanted, phrase = [_matches(word) for word in telling], f" {' '.join(terms(query))} "
    ranked = sorted(_having(wanted), key=lambda entry: -_score(entry, wanted, phrase))
    results = [_result(entry, wanted, phrase) for entry in ranked[:MAX_RESULTS]]
    return Found(query, len(ranked), results, () if ranked else _suggestions(telling))


def _matches(word: str) -> Matches:
    """A rare term is worth more than a common one, and a whole one more than its beginning."""
    stem, pages = term(word), vocabulary()
    is_long = len(plain(word)) >= _SHORTEST_PREFIX
    found = [it for it in pages if it == stem or (is_long and it.startswith(plain(word)))]
    rarity = math.log(1 + len(entries()) / max((pages[it] for it in found), default=1))
    return {it: rarity * (1 if it == stem else _PREFIX_WORTH) for it in found}


def _having(wanted: Sequence[Matches]) -> list[SearchablePage]:
    return [it for it in entries() if all(it.counts.keys() & matches.keys() for matches in wanted)]


def _worth(passage: Passage, wanted: Sequence[Matches], phrase: str) -> float:
    """Each word counts once, and all count double where they stand together."""
    each = (max(worth * (it in passage.counts) for it, worth in one.items()) for one in wanted)
    return sum(each) * (2 if len(wanted) > 1 and phrase in passage.run else 1)


def _repeats(counts: Mapping[str, int], wanted: Sequence[Matches]) -> float:
    """Each further use of a word adds less, so that a long page does not win by its length."""
    return sum(
        max(worth * counts[it] / (counts[it] + 4) for it, worth in one.items()) for one in wanted
    )


def _score(entry: SearchablePage, wanted: Sequence[Matches], phrase: str) -> float:
    return (
        _IN_TITLE * _worth(entry.name, wanted, phrase)
        + _IN_SUMMARY * _worth(entry.about, wanted, phrase)
        + _IN_BODY * _repeats(entry.counts, wanted)
        + max((_worth(each, wanted, phrase) for each in entry.sections), default=0)
    )


def _result(entry: SearchablePage, wanted: Sequence[Matches], phrase: str) -> Result:
    """A page that is named for the query opens at its top, and any other at its best section."""
    is_named = all(entry.name.counts.keys() & matches.keys() for matches in wanted)
    passage = max(
        (Passage(entry.summary), *(() if is_named else entry.sections)),
        key=lambda it: (
            _worth(it, wanted, phrase)
            + _worth(Passage(it.heading), wanted, phrase) / 2
            + _repeats(it.counts, wanted)
        ),
    )
    return Result(entry, passage, list(_snippet(passage.text, {it for m in wanted for it in m})))


def _snippet(text: str, matching: Collection[str]) -> Iterator[tuple[str, bool]]:
    """The stretch of the text that has the most of the terms."""
    found = list(words(text))
    hits = {at: term(word[0]) for at, word in enumerate(found) if term(word[0]) in matching}
    reach = _SNIPPET_WORDS - _WORDS_BEFORE
    best = max(
        hits, key=lambda at: len({*map(hits.get, range(at, at + reach))} - {None}), default=0
    )
    first = max(0, min(best - _WORDS_BEFORE, len(found) - _SNIPPET_WORDS))
    last = first + _SNIPPET_WORDS
    done = found[first].start() if first else 0
    yield "… " * bool(first), False
    for word in (found[at] for at in hits if first <= at < last):
        yield from ((text[done : word.start()], False), (word[0], True))
        done = word.end()
    yield (text[done : found[last - 1].end()] + " …" if last < len(found) else text[done:]), False


def _suggestions(typed: Sequence[str]) -> list[str]:
    """The query with its spelling mended, or failing that, each of its words that finds a page."""
    mended = [
        known
        for word in typed
        for known in (
            [word] if _matches(word) else get_close_matches(plain(word), spellings(), 1, 0.8)
        )
    ]
    if mended and _having([_matches(word) for word in mended]):
        return [" ".join(mended)]
    return list(dict.fromkeys(mended))
