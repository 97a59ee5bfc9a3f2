"""The chapters' banks of true and false statements, and the questions that draw on them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from prunecv.questions.family import STRICT, Family

EVERY_BANK = "statements"
# The case that draws on several subjects. Every other case is a subject.
MIXED = "mixed"

_FILED_UNDER = "ensembles"
_MISJUDGED = "misjudged-"


class Subject(BaseModel):
    """A group of pairs. `about` ends "Here are three statements about …".

    `mistake` labels a misjudgement, and a `convention` joins any prompt that shows one of them.
    With `has_trees`, the prompt says which kind of tree is meant.
    """

    model_config = STRICT

    about: str
    mistake: str
    caution: str
    convention: str = ""
    has_trees: bool = False


class Pair(BaseModel):
    """One fact, worded truly and falsely. `hint` and `reason` serve both wordings."""

    model_config = STRICT

    subject: str
    true: str
    false: str
    hint: str
    reason: str
    overlaps: list[str] = []


class Bank(BaseModel):
    model_config = STRICT

    title: str
    subjects: dict[str, Subject]
    pairs: dict[str, Pair]


def questions(
    shared: Mapping[str, Any], banks: Mapping[str, Bank]
) -> Iterator[tuple[str, dict[str, Any], str]]:
    """The slug, source and chapter of a question on each bank, and of one on them all."""
    for chapter, bank in banks.items():
        about = {
            "title": bank.title,
            "summary": "Judge three statements on this chapter, in the exam’s I, II, III form.",
        }
        yield f"{chapter}-statements", {**shared, **about, **_drawing_on([bank])}, chapter
    yield EVERY_BANK, {**shared, **_drawing_on([*banks.values()])}, _FILED_UNDER


def _drawing_on(banks: Sequence[Bank]) -> dict[str, Any]:
    subjects = {name: it.model_dump() for bank in banks for name, it in bank.subjects.items()}
    facts = {name: it.model_dump() for bank in banks for name, it in bank.pairs.items()}
    ids = {name: [at for at, it in facts.items() if it["subject"] == name] for name in subjects}
    mixed = {MIXED: max(1, len(subjects) // 2)} if len(subjects) > 1 else {}
    return {
        "cases": dict.fromkeys(subjects, 1) | mixed,
        "data": {"subjects": subjects, "facts": facts, "ids": ids, "names": list(subjects)},
    }


def asks_statements(family: Family) -> bool:
    return "facts" in family.file.data and family.slug.endswith(EVERY_BANK)


def pairs_on(family: Family, subject: str) -> int:
    """How many pairs a question on statements has on this subject."""
    return len(family.file.data["ids"][subject])


def pairs_in(given: Mapping[str, Any]) -> list[str]:
    """The ids of the pairs behind statements I, II and III."""
    return list(given["pairs"])


def mistake_labels(banks: Mapping[str, Bank]) -> dict[str, str]:
    subjects = (each for bank in banks.values() for each in bank.subjects.items())
    return {_MISJUDGED + name: subject.mistake for name, subject in subjects}


def misjudged_subject(mistake: str) -> str | None:
    """The subject of the statements on which this mistake is made, if it is such a one."""
    return mistake.removeprefix(_MISJUDGED) if mistake.startswith(_MISJUDGED) else None
