"""The inbox and the bucket, and the results that go back."""
