"""Draws, questions and mistakes on cross-validation."""
