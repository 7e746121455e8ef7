#!/usr/bin/env python3
"""Draws the first table of docs/performance.md as an SVG beside it: scripts/chart.py [--check]"""
import sys
from itertools import dropwhile, takewhile
from pathlib import Path
from xml.sax.saxutils import escape

DOCS = Path(__file__).resolve().parent.parent / "docs"
COLOURS = ["#d9622b", "#5b7fa6", "#6fa287", "#a58fbf"]
WIDTH, LEFT, LONGEST, BAR, GAP, TOP = 720, 170, 380, 16, 14, 44


def read_table() -> list[list[str]]:
    lines = (DOCS / "performance.md").read_text(encoding="utf-8").splitlines()
    table = takewhile(lambda line: line.startswith("|"),
                      dropwhile(lambda line: not line.startswith("|"), lines))
    return [[cell.strip().replace("`", "") for cell in line.split("|")[1:-1]] for line in table]


def number(cell: str) -> float:
    return float(cell.split()[0].replace(",", ""))


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{escape(words)}</text>'


def draw(table: list[list[str]]) -> str:
    names, parts, y = table[0][1:], [], TOP
    for label, *cells in table[2:]:
        longest = max(number(cell) for cell in cells if cell)
        parts.append(text(12, y + 12, label, ' font-weight="bold"'))
        for name, colour, cell in zip(names, COLOURS, cells):
            if cell:
                length = LONGEST * number(cell) / longest
                parts.append(f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="{BAR - 3}" '
                             f'rx="2" fill="{colour}"/>')
                parts.append(text(LEFT + length + 6, y + 11, f"{name} {cell}"))
                y += BAR
        y += GAP
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" '
        'font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" rx="6" fill="#fbfaf8"/>',
        text(12, 24, "Time and size, side by side. Shorter is better.", ' font-size="14"'),
        *parts, "</svg>\n"])


def main() -> None:
    chart, drawn = DOCS / "performance.svg", draw(read_table())
    if sys.argv[1:] != ["--check"]:
        chart.write_text(drawn, encoding="utf-8")
    elif chart.read_text(encoding="utf-8") != drawn:
        sys.exit("docs/performance.svg is out of date; run scripts/chart.py")


if __name__ == "__main__":
    main()
