"""The chapter's calculators, which are named here and imported on first use."""

from prunecv.calculators.listing import Listing

CALCULATORS = {
    "splits": Listing(4, f"{__package__}.split_calculator"),
}
