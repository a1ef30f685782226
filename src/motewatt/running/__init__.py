"""Runs a scenario: checks every point, builds, simulates on warm workers, prices, and writes the results."""
