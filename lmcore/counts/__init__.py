"""Vocabularies, n-gram count tables and their SQLite store."""
