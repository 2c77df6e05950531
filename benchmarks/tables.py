"""Markdown output, to the terminal and into the manual."""

import argparse
import re
from collections.abc import Iterable, Mapping, Sequence

from problem import ROOT

type Cell = str | float | None


def number(value: float) -> str:
    """Three significant digits, or more if they come before the point."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def score(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}"


def line(cells: Sequence[Cell]) -> str:
    texts = ("" if c is None else c if isinstance(c, str) else number(c) for c in cells)
    return "| " + " | ".join(text.replace("|", "\\|") for text in texts) + " |\n"


def table(header: Sequence[str], rows: Iterable[Sequence[Cell]], footer: str = "") -> str:
    """A table whose first column names the row; nothing if there are no rows."""
    body = "".join(map(line, rows))
    rule = "|---|" + "--:|" * (len(header) - 1) + "\n"
    return line(header) + rule + body + (footer and f"\n{footer}\n") if body else ""


def command_line(benchmark: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"benchmarks/run {benchmark}", description=description)
    parser.add_argument("--write", action="store_true", help="put the tables into the manual")
    return parser


def write_into_manual(name: str, text: str) -> None:
    start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
    for page in ROOT.glob("docs/*.md"):
        parts = re.split(f"{start}.*{end}", page.read_text(), flags=re.DOTALL)
        if len(parts) == 2:
            page.write_text(f"{start}\n\n{text.strip()}\n\n{end}".join(parts))
            return
    raise LookupError(f"no page of docs/ has {start} and {end}")


def publish(tables: Mapping[str, str], *, write: bool) -> None:
    """Prints the tables that are not empty; `write` also puts each between its marks in docs/."""
    filled = {name: text for name, text in tables.items() if text}
    print(*(f"## {name}\n\n{text}" for name, text in filled.items()), sep="\n", flush=True)
    if write:
        for name, text in filled.items():
            write_into_manual(name, text)
