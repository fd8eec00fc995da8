"""The papers' comparisons, on any dataset."""
