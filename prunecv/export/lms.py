"""What Moodle and Canvas share: how a number is asked for and written, and feedback."""

from prunecv.exact import Exact, trimmed
from prunecv.questions.model import ChoicePart, HandInPart, NumberPart, SeveralPart

# The band is centred on the key itself, as in practice, and not on the key rounded as asked.
_GUARD_DIGITS = 4


def figures(value: Exact, places: int) -> str:
    """In ASCII, without an exponent or trailing zeros."""
    return trimmed(value, places + _GUARD_DIGITS)


def rule(part: NumberPart | HandInPart) -> str:
    if isinstance(part, HandInPart):
        lines = "; ".join(f"{line} ({points:g})" for line, points in part.rubric)
        return part.rule + f" Points are for: {lines}." * (len(part.rubric) > 1)
    if part.is_count:
        return part.rule
    return f"Type a decimal, not a fraction or a percentage. {part.rule}"


def right_options(part: ChoicePart) -> list[int]:
    return part.ticked(part.key) if isinstance(part, SeveralPart) else [int(part.key)]


def feedback(part: ChoicePart, at: int) -> str:
    value = int(part.key) | 1 << at if part.several else at
    named = (mistake.feedback for mistake in part.mistakes if mistake.value == value)
    return next(named, part.reasons[at])
