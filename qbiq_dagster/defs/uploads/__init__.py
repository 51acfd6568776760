"""The inbox and the bucket, the sensors that watch them, and the results that go back."""
