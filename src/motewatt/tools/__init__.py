"""What motewatt keeps on disk for itself: its cache, and the compiler and simulator that it installs."""
