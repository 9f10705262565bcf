"""Sentences, readouts and notes, a file for each view."""
