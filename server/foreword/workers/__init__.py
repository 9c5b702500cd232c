"""Child processes, and the one protocol by which they are spoken to."""
