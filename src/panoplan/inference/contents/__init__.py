"""From what was recognised in one photo of a room, or in several, to its kind, fixtures, doors and ceiling."""
