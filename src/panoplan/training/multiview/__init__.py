"""Self-training on the labels that several views of a room give each other."""
