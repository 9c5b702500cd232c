"""Models and a cursor -> suggestions."""
