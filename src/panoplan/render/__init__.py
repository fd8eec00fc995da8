"""Seeded, furnished, lit rooms and homes with exact labels."""
