"""The paper's comparisons, on any dataset."""
