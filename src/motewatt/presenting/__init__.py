"""From results to files that people and other tools read."""
