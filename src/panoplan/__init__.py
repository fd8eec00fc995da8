"""Measured rooms from 360° indoor photos."""
