"""Markdown output."""

from collections.abc import Iterable, Sequence

type Cell = str | float | None


def number(value: float) -> str:
    """Three significant digits, or more if they come before the point."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def line(cells: Sequence[Cell]) -> str:
    texts = ("" if c is None else c if isinstance(c, str) else number(c) for c in cells)
    return "| " + " | ".join(text.replace("|", "\\|") for text in texts) + " |\n"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    """A titled table whose first column names the row; nothing if there are no rows."""
    body = "".join(map(line, rows))
    rule = "|---|" + "--:|" * (len(header) - 1) + "\n"
    return f"### {title}\n\n{line(header)}{rule}{body}\n" if body else ""


def score(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}"
