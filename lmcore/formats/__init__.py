"""Models and word lists as files."""
