"""The parts of the report that compare benches."""
