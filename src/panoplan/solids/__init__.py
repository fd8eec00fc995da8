"""A plan in three dimensions: as clean solids, or as rooms that are painted from their photos."""
