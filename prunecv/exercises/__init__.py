"""Exercises: their model, drawing, marking and problem sets."""
