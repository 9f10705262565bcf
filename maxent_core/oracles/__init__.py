"""Oracles: ways to count a family, exactly or approximately."""
