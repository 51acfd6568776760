"""The documents of a comparison, a stack and a split."""
