"""A network that finds predicates and their arguments' spans. Only this package uses torch."""
