"""Several views of one place: register them, label each from all the others, and fuse them into a plan."""
