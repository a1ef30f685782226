"""Tables on the terminal."""


def print_columns(rows: list[list[str]], *, right: int | None = None) -> None:
    """Aligned text. The columns from `right` on are set flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.rjust(width) if right is not None and place >= right else cell.ljust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        print("  ".join(cells).rstrip())
