"""From a level photo to a room: run a model, fit walls, find openings, set the scale."""
