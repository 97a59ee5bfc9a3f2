"""The chapter's calculators, which are named here and imported on first use."""

from prunecv.calculators.listing import Listing

CALCULATORS = {
    "forecast": Listing(10, f"{__package__}.forecast_calculator"),
}
