"""Language models for predicting and judging prose."""

__all__: list[str] = []
