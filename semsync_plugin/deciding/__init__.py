"""Decisions by hand: storing them, checking them against each other, and the evidence to decide by."""
