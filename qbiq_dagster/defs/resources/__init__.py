"""What the assets are given: storage, compute, and somewhere to report progress."""
