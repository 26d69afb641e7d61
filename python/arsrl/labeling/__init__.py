"""The labeler: recipes, its classifiers, decoding and the model file."""
