"""From a sentence and a predicate to examples: candidates, feature templates and trees."""
