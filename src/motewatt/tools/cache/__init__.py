"""What motewatt keeps on disk between runs, and the scratch folders of running ones."""
