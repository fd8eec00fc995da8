"""The torch models, and saving and loading them. Needs the `train` extra."""
