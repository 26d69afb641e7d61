"""Work in many parts, which runs on processes or a cluster and resumes once stopped."""
