"""Numbers and tables as the docs write them."""

import math


def number(value: float | None) -> str:
    """Three significant digits, or the whole number; nothing for what was not measured."""
    if value is None:
        return ""
    decimals = max(0, 2 - math.floor(math.log10(abs(value)))) if value else 0
    return f"{value:,.{decimals}f}"


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [header, *rows]]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])
