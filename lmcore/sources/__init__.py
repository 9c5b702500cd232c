"""The general language, the personal corpus, the workspace and the open drafts, as one set of models."""
