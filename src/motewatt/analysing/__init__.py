"""From results to verdicts: budgets, comparisons, measurements, plans and leaks."""
