"""Rooms and plans in metres: their parts, their uncertainty and their quantities."""
