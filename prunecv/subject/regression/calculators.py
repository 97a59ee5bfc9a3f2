"""The chapter's calculators, which are named here and imported on first use."""

from prunecv.calculators.listing import Listing

CALCULATORS = {
    "least-squares": Listing(8, f"{__package__}.least_squares_calculator"),
}
