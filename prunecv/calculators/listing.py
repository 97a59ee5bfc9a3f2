"""What is known of a calculator before its code is imported."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Listing:
    """`number` is its place in the lists, and `module` has `CALCULATOR`."""

    number: int
    module: str
