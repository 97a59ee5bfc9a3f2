"""The chapter's calculators, which are named here and imported on first use."""

from prunecv.calculators.listing import Listing

CALCULATORS = {
    "folds": Listing(1, f"{__package__}.fold_calculator"),
}
