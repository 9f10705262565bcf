"""The problem that each step of a path solves: make the regions agree."""
