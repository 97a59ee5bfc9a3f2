"""The chapter's calculators, which are named here and imported on first use."""

from prunecv.calculators.listing import Listing

CALCULATORS = {
    "grid": Listing(5, f"{__package__}.grid_calculator"),
    "nested": Listing(6, f"{__package__}.nested_calculator"),
}
