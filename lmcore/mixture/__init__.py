"""Weighted mixtures of models, the caches that join them, and fitting their weights."""
