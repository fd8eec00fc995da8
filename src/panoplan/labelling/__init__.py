"""From a dataset's scenes to labelled rooms. None of it needs torch."""
