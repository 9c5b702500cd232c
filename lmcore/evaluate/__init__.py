"""Judging models on text, and looking into counts."""
