"""An exercise as it was shown, into what is stored and back.

This is a stored format: a block's name and fields must stay readable when its class changes.
"""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from prunecv import blocks
from prunecv.blocks import figures
from prunecv.catalogue.chapters import functions
from prunecv.parsing.errors import InputError
from prunecv.questions.carry import Carry
from prunecv.questions.family import Family, Variant
from prunecv.questions.formulas.values import from_json, to_json
from prunecv.questions.model import (
    ChoicePart,
    Exercise,
    HandInPart,
    Mistake,
    NumberPart,
    Part,
    SeveralPart,
)

_CLASSES = {
    name: kind
    for module in (blocks, figures)
    for name, kind in vars(module).items()
    if isinstance(kind, type) and is_dataclass(kind)
}
# A stored part's kind is known by the first of its own fields.
_OWN_FIELDS: dict[type[Part], tuple[str, ...]] = {
    NumberPart: ("places", "is_rate", "irrational"),
    ChoicePart: ("options", "reasons"),
    HandInPart: ("hand_in", "limit", "rubric", "accept"),
}


def _block_fields(value: Any) -> object:
    if not is_dataclass(value):
        return float(value)
    return {type(value).__name__: {each.name: getattr(value, each.name) for each in fields(value)}}


def _blocks(value: Any) -> Any:
    if isinstance(value, list):
        return tuple([_blocks(each) for each in value])
    if not isinstance(value, dict):
        return value
    ((name, stored),) = value.items()
    values = {field: _blocks(each) for field, each in stored.items()}
    return blocks.Text(*values["spans"]) if name == "Text" else _CLASSES[name](**values)


def _json(value: object) -> str:
    return json.dumps(value, default=_block_fields, ensure_ascii=False, separators=(",", ":"))


def _part_fields(part: Part) -> dict[str, Any]:
    own = next(names for kind, names in _OWN_FIELDS.items() if isinstance(part, kind))
    rare = {name: getattr(part, name, None) for name in ("tries", "digits", "within", "several")}
    return {
        **{name: getattr(part, name) for name in ("asks", "step", "written", *own)},
        **{name: to_json(value) for name, value in rare.items() if value},
        "key": str(part.key),
        "mistakes": [(each.name, str(each.value), each.feedback) for each in part.mistakes],
        "follows": part.carry and part.carry.parts,
    }


def _carry_fields(carry: Carry | None) -> dict[str, Any]:
    if carry is None:
        return {}
    values = {name: to_json(value) for name, value in carry.values.items()}
    return {"carry": {"formula": carry.formula, "values": values, "names": carry.names}}


def _carry(follows: Sequence[int] | None, stored: dict[str, Any] | None) -> Carry | None:
    if not (follows and stored):
        return None
    values = {name: from_json(value) for name, value in stored["values"].items()}
    return Carry(tuple(follows), stored["formula"], values, stored.get("names", {}), functions())


def pose_again(family: Family, given: str) -> Variant | None:
    """Stored numbers as this family poses them today, if it still does."""
    try:
        return family.fixed(json.loads(given) if family.draws else {}, given)
    except InputError:
        return None


@lru_cache(maxsize=512)  # A lecture hall's present questions, in about 8 MB.
def thaw_parts(parts: str) -> tuple[Part, ...]:
    thawed: list[Part] = []
    for stored in json.loads(parts):
        key = Fraction(stored.pop("key"))
        carry = _carry(stored.pop("follows"), stored.pop("carry", None))
        possible_mistakes = [
            Mistake(name, Fraction(value), feedback, targeted=True)
            for name, value, feedback in stored.pop("mistakes")
        ]
        kind = next(kind for kind, names in _OWN_FIELDS.items() if names[0] in stored)
        kind = SeveralPart if stored.pop("several", False) else kind
        values = {name: _blocks(value) for name, value in stored.items()}
        if "within" in values:
            values["within"] = Fraction(values["within"])
        thawed.append(kind(key=key, possible_mistakes=possible_mistakes, carry=carry, **values))
    return tuple(thawed)


@dataclass(frozen=True)
class Frozen:
    """Marking needs only `parts`, so the prompt and solution are apart, and compressed."""

    family: str
    given: str
    parts: str
    shown: bytes

    @cached_property
    def exercise(self) -> Exercise:
        prompt, steps, caution = _blocks(json.loads(zlib.decompress(self.shown)))
        return Exercise(prompt, thaw_parts(self.parts), steps, caution)

    @property
    def unsolved(self) -> Exercise:
        """Without its solution, which is most of the work of thawing."""
        prompt = _blocks(json.loads(zlib.decompress(self.shown))[0])
        return Exercise(prompt, thaw_parts(self.parts), ())

    def with_keys_of(self, other: "Frozen") -> "Frozen":
        """The prompt stays as it was shown. The keys and the solution are the other's."""
        return replace(other, shown=_shown(replace(other.exercise, prompt=self.exercise.prompt)))


def asks_for_a_file(frozen: Frozen) -> bool:
    """Found without thawing. Within a text, the quotes would be escaped."""
    return '"hand_in":"file"' in frozen.parts


def _shown(exercise: Exercise) -> bytes:
    return zlib.compress(_json([exercise.prompt, exercise.steps, exercise.caution]).encode())


def wording_json(exercise: Exercise) -> str:
    """What the parts ask and say, by which a learner's attempt at them is found again."""
    return _json([_part_fields(part) for part in exercise.parts])


def parts_json(exercise: Exercise) -> str:
    return _json([_part_fields(part) | _carry_fields(part.carry) for part in exercise.parts])


def freeze(variant: Variant, exercise: Exercise) -> Frozen:
    """`exercise` is the variant's own, or its five-choice form."""
    return frozen_as(variant.family.slug, variant.numbers, exercise)


def frozen_as(family: str, given: str, exercise: Exercise) -> Frozen:
    return Frozen(family, given, parts_json(exercise), _shown(exercise))
