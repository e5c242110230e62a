"""Draws what `race.py --json FILE` wrote: `race_chart.py FILE > docs/race.svg`."""

import json
import sys
from pathlib import Path

BARS = {
    "pir-static": ("xdsl-pir", "#2563eb"),
    "jax": ("jax.jit", "#f59e0b"),
    "torch-compile": ("torch.compile", "#6b7280"),
    "torch-eager": ("torch eager", "#c4c9d1"),
}
LEFT, LONGEST, BAR, GAP, TOP, WIDTH = 100, 520, 14, 14, 66, 720


def text(x, y, content, extra=""):
    return f'<text x="{x:.0f}" y="{y}" {extra}>{content}</text>'


def box(x, y, width, colour):
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{BAR - 2}" fill="{colour}"/>'


table = json.loads(Path(sys.argv[1]).read_text())
title = "Training steps a second, against the fastest engine. Longer is better."
parts = [text(16, 24, title, 'font-size="15" font-weight="bold"')]
for number, (label, colour) in enumerate(BARS.values()):
    parts += [box(x := LEFT + 130 * number, 38, BAR, colour), text(x + 20, 48, label)]
y = TOP
for workload, row in table.items():
    parts.append(text(LEFT - 10, y + 2 * BAR + 4, workload, 'text-anchor="end" font-size="13"'))
    best = min(found["ms"] for found in row.values())
    for engine in filter(row.__contains__, BARS):
        width = LONGEST * best / (ms := row[engine]["ms"])
        parts += [
            box(LEFT, y, width, BARS[engine][1]),
            text(LEFT + width + 6, y + 10, f"{ms:.3g} ms"),
        ]
        y += BAR
    y += GAP
print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y}" width="{WIDTH}"')
print('  font-family="sans-serif" font-size="11" fill="#1f2937">')
print(f'<rect width="{WIDTH}" height="{y}" fill="white"/>', *parts, "</svg>", sep="\n")
