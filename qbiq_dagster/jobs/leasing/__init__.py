"""The leasing questions, each over the one-floor job: which building, which floors, which suites."""
