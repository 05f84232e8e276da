"""The loop vectorizer: legality, plans and their costs."""
