"""Entropy regularization and the proximal method, tracing one path."""
