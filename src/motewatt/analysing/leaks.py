"""How the leak check names a point."""

from motewatt.results.store import Results


def point_label(results: Results, point: str) -> str:
    keys = results.points.loc[point]
    subject = next(str(keys[key]) for key in ("function", "cipher") if isinstance(keys[key], str))
    others = [key for key in results.manifest.swept if key not in ("function", "cipher", "board")]
    rest = results.label(point, others) if others else ""
    return f"{subject} on {keys['board']}" + (f" ({rest})" if rest else "")
