"""Draws, questions and mistakes on sound procedures and tuning."""
