"""Every calculator, by slug, in the order that the pages list them."""

from prunecv.calculators import folds

CALCULATORS = {calculator.slug: calculator for calculator in (folds.CALCULATOR,)}
