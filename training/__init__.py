"""The recipes of everything that is fitted. `python -m training` runs them. This package is not installed."""
