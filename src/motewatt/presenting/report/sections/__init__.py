"""One module for each topic, with `ORDER` (its place, 0 to 100) and `sections(results) -> Iterable[Section]`.

A module yields nothing when its topic is not in the results. It must stay small and quick on a sweep of
10,000 points, so it picks or sums points rather than draw them all.
"""
