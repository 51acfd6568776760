"""The assets and their checks: their settings, the plain functions that they call, and what they show."""
