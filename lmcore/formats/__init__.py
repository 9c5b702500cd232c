"""Models and dictionaries as files."""
