"""The chapter's calculators, which are named here and imported on first use."""

from prunecv.calculators.listing import Listing

CALCULATORS = {
    "model-summary": Listing(9, f"{__package__}.summary_calculator"),
}
