"""A workspace's models, keeping them up to date, and checking its documents."""
