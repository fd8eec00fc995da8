"""Scores of a layout against its label."""
