"""Schedules, racing along one path."""
