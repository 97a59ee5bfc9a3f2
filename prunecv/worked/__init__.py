"""Worked calculations as blocks, each written once for calculators and exercises."""
