"""Exercises into files, one module per format."""
