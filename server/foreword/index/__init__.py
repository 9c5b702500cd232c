"""Which files count, and walking, watching and reading them into a store."""
