"""Assignments, proofs that they are optimal, and tighter relaxations."""
