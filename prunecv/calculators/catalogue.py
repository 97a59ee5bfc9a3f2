"""Every calculator, by slug, in the order that the pages list them."""

from prunecv.calculators import folds, grid, nested, output, splits, subtrees, weakest_link

CALCULATORS = {
    module.CALCULATOR.slug: module.CALCULATOR
    for module in (folds, subtrees, weakest_link, splits, grid, nested, output)
}
