"""Smoothing methods, which turn counts into probabilities. Each has a file."""
