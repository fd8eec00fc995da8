"""The output folder: which name a room or plan gets, what is finished, and which exports are out of date."""
