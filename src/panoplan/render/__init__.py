"""Seeded, furnished, lit rooms with exact labels."""
