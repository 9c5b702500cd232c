"""The optional transformer: installing it, and running it in a process of its own."""
