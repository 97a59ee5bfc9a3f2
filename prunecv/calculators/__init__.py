"""Calculators: a table and options, into a result with its working."""
