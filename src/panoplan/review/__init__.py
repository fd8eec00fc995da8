"""The local server on which people check and correct rooms, and its page."""
