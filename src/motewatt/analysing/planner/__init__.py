"""Finds the split of rounds that keeps a network alive for longest, and confirms it by simulation."""
