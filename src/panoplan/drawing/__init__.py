"""Pictures of a room, described once for every format that draws them."""
