"""Draws what `race.py --json FILE` wrote: `race_chart.py FULL SMALL > docs/race.svg`."""

import json
import sys
from pathlib import Path

BARS = {
    "pir-static": ("xdsl-pir", "#2563eb"),
    "jax": ("jax.jit", "#f59e0b"),
    "torch-compile": ("torch.compile", "#6b7280"),
    "torch-eager": ("torch eager", "#c4c9d1"),
}
LEFT, LONGEST, BAR, GAP, TOP, WIDTH = 120, 520, 14, 14, 66, 740


def text(x, y, content, extra=""):
    return f'<text x="{x:.0f}" y="{y}" {extra}>{content}</text>'


def box(x, y, width, colour):
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{BAR - 2}" fill="{colour}"/>'


HEADINGS = "Full size: loss, gradients and AdamW", "Small: loss and gradients"
tables = [json.loads(Path(path).read_text()) for path in sys.argv[1:]]
headings = {next(iter(table)): heading for table, heading in zip(tables, HEADINGS, strict=True)}
title = "Training steps a second, against the fastest engine. Longer is better."
parts = [text(16, 24, title, 'font-size="15" font-weight="bold"')]
for number, (label, colour) in enumerate(BARS.values()):
    parts += [box(x := LEFT + 130 * number, 38, BAR, colour), text(x + 20, 48, label)]
y = TOP
for workload, row in (pair for table in tables for pair in table.items()):
    if workload in headings:
        parts.append(text(16, y + 12, headings[workload], 'font-size="13" font-weight="bold"'))
        y += 2 * BAR
    parts.append(text(LEFT - 10, y + 2 * BAR + 4, workload, 'text-anchor="end" font-size="13"'))
    best = min(found["ms"] for found in row.values())
    for engine in filter(row.__contains__, BARS):
        width = LONGEST * best / (ms := row[engine]["ms"])
        parts += [
            box(LEFT, y, width, BARS[engine][1]),
            text(LEFT + width + 6, y + 10, f"{ms:.{4 if ms >= 1000 else 3}g} ms"),
        ]
        y += BAR
    y += GAP
print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y}" width="{WIDTH}"')
print('  font-family="sans-serif" font-size="11" fill="#1f2937">')
print(f'<rect width="{WIDTH}" height="{y}" fill="white"/>', *parts, "</svg>", sep="\n")
