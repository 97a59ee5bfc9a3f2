"""Finding columns by name, whatever has been done to the capitals and spaces of their headings."""

import re
from collections.abc import Collection, Sequence

from prunecv.lab.sentences import listed
from prunecv.lab.settings import Settings, read_settings
from prunecv.parsing.errors import InputError, quoted

# R turns a heading's spaces into full stops, and databases turn them into underscores.
_SPACE = r"[\s._]+"


def pattern_for(names: Collection[str]) -> re.Pattern[str]:
    """Matches the headings that could stand for one of the names."""
    spelled = (_SPACE.join(map(re.escape, re.split(_SPACE, name))) for name in names)
    return re.compile("|".join(spelled), re.IGNORECASE)


def find_headings(names: Collection[str], headings: Sequence[str]) -> dict[str, str]:
    """Each name's heading: the same text, or else the one other spelling of it that is free.

    A name that has none is left out. Raises `InputError` if it could have two.
    """
    found: dict[str, str] = {}
    for name in dict.fromkeys(names):
        fits = [each for each in headings if each == name]
        if not fits:
            free = (each for each in headings if each not in names and each not in found.values())
            fits = list(filter(pattern_for([name]).fullmatch, free))
        if len(fits) > 1:
            raise InputError(
                f"The columns {listed(fits)} could each be {quoted(name)}. Rename one."
            )
        if fits:
            found[name] = fits[0]
    return found


def as_headed(settings: Settings, headings: Sequence[str]) -> Settings:
    """The settings, with each column's name spelled as the file has it."""
    lists = ("predictors", "left_out", "kinds", "orders")
    names = [settings.target, *settings.roles]
    names += [name for field in lists for name in getattr(settings, field) or ()]
    if set(names) <= set(headings):
        return settings
    spelled = {name: find_headings([name], headings).get(name, name) for name in names}
    fields = dict(settings)
    for field in ("target", "exposure", "weights", "fold_column"):
        fields[field] = spelled.get(fields[field])
    for field in lists:
        if isinstance(given := fields[field], dict):
            fields[field] = {spelled[name]: value for name, value in given.items()}
        elif given:
            fields[field] = [spelled[name] for name in given]
    return read_settings(fields)
