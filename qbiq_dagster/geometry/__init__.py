"""The one set of helpers on shapes and segments. It knows nothing of offices."""
