"""Language models for predicting and judging prose."""
