"""The panels of a fitted distribution."""
