"""Counts -> probabilities, one file for each method."""
