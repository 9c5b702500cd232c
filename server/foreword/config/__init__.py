"""The settings, and where state lives."""
