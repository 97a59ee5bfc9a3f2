"""The chapter's calculators, which are named here and imported on first use."""

from prunecv.calculators.listing import Listing

CALCULATORS = {
    "clusters": Listing(11, f"{__package__}.cluster_calculator"),
    "components": Listing(12, f"{__package__}.component_calculator"),
}
