"""Draws, questions and mistakes on pruning."""
