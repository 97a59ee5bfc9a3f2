"""What is to be exported: a family, a bundled set or a set file, into its variants."""

from pathlib import Path

from prunecv.exercises.catalogue import families
from prunecv.exercises.family import MAX_SEED, Variant
from prunecv.exercises.sets import bundled_sets, load_set
from prunecv.reading.errors import InputError, quoted

MAX_VARIANTS = 1_000
MAX_EXERCISES = 5_000


def versions(source: str, count: int, seed: int) -> list[list[Variant]]:
    """`count` versions, from consecutive seeds. A family's version is a single exercise."""
    if not 1 <= count <= MAX_VARIANTS:
        raise InputError(f"--variants must be from 1 to {MAX_VARIANTS:,}")
    if not 0 <= seed <= MAX_SEED - count:
        raise InputError(f"--seed must be from 0 to {MAX_SEED - count}")
    seeds = range(seed, seed + count)
    if family := families().get(source):
        return [[family.variant(each)] for each in seeds]
    problem_set = bundled_sets().get(source)
    if problem_set is None:
        if not source.lower().endswith(".toml"):
            raise InputError(
                f"{quoted(source)} is not a family, a set or a .toml file; "
                "see “prunecv list families” and “prunecv list sets”"
            )
        problem_set = load_set(Path(source))
    positions = range(len(problem_set.problems))
    if count * len(positions) > MAX_EXERCISES:
        raise InputError(f"that is more than the limit of {MAX_EXERCISES:,} exercises in one file")
    return [[problem_set.variant(position, each) for position in positions] for each in seeds]
