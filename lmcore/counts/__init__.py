"""Tables of n-gram counts, and their SQLite store."""
