"""The local server on which people make, check and correct plans, and its page."""
