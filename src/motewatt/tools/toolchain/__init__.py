"""Renode, clang and the plug-in: installed or compiled on first use, then shared by every run."""
