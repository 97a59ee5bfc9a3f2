"""Accounts, classes, assignments and their results."""
