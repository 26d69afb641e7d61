"""Work made of many runs: the papers' experiments, tuning, and labeling a folder."""
