"""The plain values that the stages hand to each other, and the readers of files that all of them share."""
