"""Pictures of a room or plan, described once for every format that draws them."""
