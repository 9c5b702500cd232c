"""The recipe of the general English model and its dictionary."""
