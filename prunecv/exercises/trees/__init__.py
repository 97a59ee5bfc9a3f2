"""Draws, questions and mistakes on reading and growing trees."""
