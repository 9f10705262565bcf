"""Schedules of α or β, from lists or typed formulas."""
