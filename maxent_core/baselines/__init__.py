"""The textbook methods that the entropy paths are compared with, a short file each."""
