"""Max-entropy distributions: from marginals to weights."""
