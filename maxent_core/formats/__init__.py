"""Readers and writers. Each `read_x(path)` has a `parse_x(text)` for pasted text."""
