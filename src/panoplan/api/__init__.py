"""The public calls. Import them from `panoplan` itself."""
