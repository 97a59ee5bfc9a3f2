"""The chapter's calculators, which are named here and imported on first use."""

from prunecv.calculators.listing import Listing

CALCULATORS = {
    "subtrees": Listing(2, f"{__package__}.subtree_calculator"),
    "weakest-link": Listing(3, f"{__package__}.link_calculator"),
    "output": Listing(7, f"{__package__}.output_calculator"),
}
