"""Work out where photos were taken, from the photos alone."""
