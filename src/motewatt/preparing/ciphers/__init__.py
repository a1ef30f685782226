"""The cipher library as the host sees it: what there is, how it is built, and what it must compute."""
