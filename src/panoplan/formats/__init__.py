"""One module a file format, its reader and writer together."""
