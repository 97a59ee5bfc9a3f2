"""Draws, questions and mistakes on ensembles and concepts."""
