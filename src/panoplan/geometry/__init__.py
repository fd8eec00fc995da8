"""Values and pure functions. Every frame is right-handed with z up, and every angle is in radians."""
