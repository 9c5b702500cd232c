"""Arrays in files: the container that model files use, scratch columns, and writing a file whole."""
