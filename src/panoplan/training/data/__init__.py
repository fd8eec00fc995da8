"""From folders of photos to batches: splits, levelling, targets and warps."""
