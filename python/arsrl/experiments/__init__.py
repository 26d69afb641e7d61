"""The papers' experiments, and the tuning of a recipe."""
