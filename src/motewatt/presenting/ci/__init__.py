"""What a pipeline needs: budgets, comparisons, JUnit XML and Markdown."""
