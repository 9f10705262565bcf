"""Relaxations, and closing their gap."""
