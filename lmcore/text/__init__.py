"""Markup -> prose blocks -> sentences -> tokens, each with its source offsets."""
