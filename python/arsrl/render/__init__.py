"""Sentences and evaluations drawn for people: in a terminal, on a page and in a notebook."""
