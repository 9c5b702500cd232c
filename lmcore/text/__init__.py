"""Reads markup as prose, sentences and tokens, each with its source offsets."""
