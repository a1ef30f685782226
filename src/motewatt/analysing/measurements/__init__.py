"""Measurements from CSV files, a user's or a paper's, set beside the results. See docs/measurements.md."""
