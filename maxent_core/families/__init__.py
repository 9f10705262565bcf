"""Families of subsets: trees, matchings, lists and a model's configurations."""
