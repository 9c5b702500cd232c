"""The SQLite store, which is the truth for the counts of a workspace or of the personal corpus."""
