"""From photos to views, and from views to where they were taken."""
