"""Candidate mendings, and the decision to speak."""
