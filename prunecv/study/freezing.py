"""An exercise as it was shown, into what is stored and back.

This is a stored format: a block's name and fields must stay readable when its class changes.
"""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import Any

from pydantic import ValidationError

from prunecv.core.exact import Exact
from prunecv.exercises.catalogue import find_family
from prunecv.exercises.family import Variant
from prunecv.exercises.model import Carry, ChoicePart, Exercise, Mistake, NumberPart, Part
from prunecv.worked import blocks, figures

_CLASSES = {
    name: kind
    for module in (blocks, figures)
    for name, kind in vars(module).items()
    if isinstance(kind, type) and is_dataclass(kind)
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
    own = (
        ("options", "reasons")
        if isinstance(part, ChoicePart)
        else ("places", "is_rate", "irrational")
    )
    return {
        **{name: getattr(part, name) for name in ("asks", "step", "written", *own)},
        "key": str(part.key),
        "mistakes": [(each.name, str(each.value), each.feedback) for each in part.mistakes],
        "follows": part.carry and part.carry.parts,
    }


def pose_again(family: str, given: str) -> Variant | None:
    """Stored numbers as their family poses them today, if it still does."""
    found = find_family(family)
    if found is None:
        return None
    try:
        numbers = found.adapter.validate_json(given)
    except ValidationError:
        return None
    return Variant(found, None, numbers, found.pose(numbers))


@lru_cache(maxsize=512)
def _parts_today(family: str, given: str) -> tuple[Part, ...]:
    variant = pose_again(family, given)
    return variant.exercise.parts if variant else ()


def _carried(
    family: str, given: str, keys: Sequence[Fraction], values: Sequence[Fraction]
) -> Exact | None:
    """A rule for carrying is code, and cannot be stored. It holds while the keys up to it do."""
    today = _parts_today(family, given)[: len(keys)]
    carry = today[-1].carry if [part.key for part in today] == keys else None
    return carry.compute(values) if carry and len(carry.parts) == len(values) else None


@lru_cache(maxsize=2048)
def thaw_parts(family: str, given: str, parts: str) -> tuple[Part, ...]:
    thawed: list[Part] = []
    for stored in json.loads(parts):
        key, follows = Fraction(stored.pop("key")), stored.pop("follows")
        suspects = [
            Mistake(name, Fraction(value), feedback, targeted=True)
            for name, value, feedback in stored.pop("mistakes")
        ]
        keys = [*(Fraction(part.key) for part in thawed), key]
        carry = Carry(tuple(follows), partial(_carried, family, given, keys)) if follows else None
        kind = ChoicePart if "options" in stored else NumberPart
        values = {name: _blocks(value) for name, value in stored.items()}
        thawed.append(kind(key=key, suspects=suspects, carry=carry, **values))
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
        return Exercise(prompt, thaw_parts(self.family, self.given, self.parts), steps, caution)

    def with_keys_of(self, other: "Frozen") -> "Frozen":
        """The prompt stays as it was shown. The keys and the solution are the other's."""
        return replace(other, shown=_shown(replace(other.exercise, prompt=self.exercise.prompt)))


def _shown(exercise: Exercise) -> bytes:
    return zlib.compress(_json([exercise.prompt, exercise.steps, exercise.caution]).encode())


def given_json(variant: Variant) -> str:
    return variant.family.adapter.dump_json(variant.given).decode()


def parts_json(exercise: Exercise) -> str:
    return _json([_part_fields(part) for part in exercise.parts])


def freeze(variant: Variant, exercise: Exercise) -> Frozen:
    """`exercise` is the variant's own, or its five-choice form."""
    return Frozen(variant.family.slug, given_json(variant), parts_json(exercise), _shown(exercise))
