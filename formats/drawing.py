"""Draws a program as a graph, with regions as boxes: in Graphviz's language, or as an SVG."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.locations import label_of
from xdsl_pir.dialects.types import describe_type
from xdsl_pir.dialects.walking import used_by

from .files import write_atomically

_REGION_NAMES = {pir.IfOp: ("then", "else"), pir.PyLayerOp: ("forward", "backward")}
_LONGEST_LINE = 60
_GRAPHVIZ_SECONDS = 20
_CHARACTER, _LINE, _GAP, _MARGIN = 7.3, 15, 26, 10


def _lines(op: Operation) -> list[str]:
    name = op.properties.get("name")
    first = op.results[0] if op.results else None
    lines = [label_of(op), name.data if isinstance(name, StringAttr) else first and first.name_hint]
    if first is not None:
        lines.append(describe_type(first.type))
    visible = ("".join(c if c.isprintable() else "?" for c in line) for line in lines if line)
    return [
        line[: _LONGEST_LINE - 3] + "..." if len(line) > _LONGEST_LINE else line for line in visible
    ]


def _regions(op: Operation) -> Iterator[tuple[str, Block]]:
    names = _REGION_NAMES.get(type(op), ["body"] * len(op.regions))
    for name, region in zip(names, op.regions):
        for block in region.blocks:
            yield name, block


def _source(value: SSAValue) -> Operation | None:
    """A region's argument comes from the op around it."""
    return value.owner.parent_op() if isinstance(value.owner, Block) else value.owner


def _edges(module: ModuleOp) -> list[tuple[Operation, Operation]]:
    pairs = ((_source(value), op) for op in module.walk() for value in op.operands)
    return list(dict.fromkeys((source, op) for source, op in pairs if source is not None))


def _dot_source(module: ModuleOp) -> bytes:
    numbers = {op: number for number, op in enumerate(module.walk())}
    lines = ["digraph program {", "  node [shape=box, fontname=monospace];"]

    def draw(block: Block, indent: str) -> None:
        for op in block.ops:
            label = "\\n".join(s.replace("\\", "\\\\").replace('"', '\\"') for s in _lines(op))
            lines.append(f'{indent}n{numbers[op]} [label="{label.replace("&", "&amp;")}"];')
            for index, (name, nested) in enumerate(_regions(op)):
                lines.append(f'{indent}subgraph cluster_{numbers[op]}_{index} {{ label="{name}";')
                draw(nested, f"{indent}  ")
                lines.append(f"{indent}}}")
                if nested.last_op is not None:
                    edge = f"n{numbers[nested.last_op]} -> n{numbers[op]}"
                    lines.append(f"{indent}{edge} [style=dashed, constraint=false];")

    draw(module.body.block, "  ")
    lines += [f"  n{numbers[source]} -> n{numbers[op]};" for source, op in _edges(module)]
    return "\n".join([*lines, "}\n"]).encode()


def save_dot(module: ModuleOp, path: Path) -> None:
    write_atomically(path, lambda stream: stream.write(_dot_source(module)))


def save_svg(module: ModuleOp, path: Path) -> None:
    """Graphviz lays it out. Where it is missing, fails or takes too long, ops go in plain rows."""
    try:
        svg = subprocess.check_output(
            ["dot", "-Tsvg"],
            input=_dot_source(module),
            stderr=subprocess.DEVNULL,
            timeout=_GRAPHVIZ_SECONDS,
        )
    except (OSError, subprocess.SubprocessError):
        svg = _svg_in_rows(module).encode()
    write_atomically(path, lambda stream: stream.write(svg))


@dataclass
class _Box:
    """An op or a region. Its children are placed relative to its top left corner."""

    lines: list[str]
    op: Operation | None
    width: float = 0
    height: float = 0
    children: list[tuple[float, float, _Box]] = field(default_factory=list)

    def arrange(self, rows: list[list[_Box]]) -> _Box:
        widths = [sum(box.width + _MARGIN for box in row) - _MARGIN for row in rows]
        text_width = _CHARACTER * max(map(len, self.lines), default=0)
        self.width = max([text_width, *widths]) + 2 * _MARGIN
        self.height = _LINE * len(self.lines) + _MARGIN
        for row, width in zip(rows, widths):
            left = (self.width - width) / 2
            for box in row:
                self.children.append((left, self.height, box))
                left += box.width + _MARGIN
            self.height += max(box.height for box in row) + _GAP
        self.height -= (_GAP - _MARGIN) * bool(rows)
        return self


def _block_box(title: list[str], block: Block) -> _Box:
    """Each op goes in the last row that is still above all its users."""
    depths = dict.fromkeys(block.ops, 0)
    for op in reversed(block.ops):
        for value in used_by(op):
            if isinstance(value.owner, Operation) and value.owner in depths:
                depths[value.owner] = max(depths[value.owner], depths[op] + 1)
    rows: list[list[_Box]] = [[] for _ in range(max(depths.values(), default=-1) + 1)]
    for op, depth in depths.items():
        regions = [_block_box([name], nested) for name, nested in _regions(op)]
        rows[-1 - depth].append(_Box(_lines(op), op).arrange([regions] if regions else []))
    return _Box(title, None).arrange(rows)


def _svg_in_rows(module: ModuleOp) -> str:
    root, boxes = _block_box([], module.body.block), []
    places: dict[Operation, tuple[float, float, _Box]] = {}

    def draw(left: float, top: float, box: _Box) -> None:
        kind = "region" if box.op is None else "op" if box.children else "leaf"
        size = f'width="{box.width:.0f}" height="{box.height:.0f}"'
        boxes.append(f'<rect class="{kind}" x="{left:.0f}" y="{top:.0f}" {size} rx="4"/>')
        for number, line in enumerate(box.lines, 1):
            where = f'x="{left + box.width / 2:.0f}" y="{top + number * _LINE:.0f}"'
            boxes.append(f"<text {where}>{escape(line)}</text>")
        if box.op is not None:
            places[box.op] = (left + box.width / 2, top, box)
        for x, y, child in box.children:
            draw(left + x, top + y, child)

    for x, y, child in root.children:
        draw(x, y, child)
    curves = []
    for source, user in _edges(module):
        (x1, y1, box), (x2, y2, _) = places[source], places[user]
        y1 += _LINE * len(box.lines) + _MARGIN / 2 if source.is_ancestor(user) else box.height
        bend = f"{x1:.0f} {y1 + _GAP:.0f} {x2:.0f} {y2 - _GAP:.0f}"
        curves.append(f'<path d="M{x1:.0f} {y1:.0f}C{bend} {x2:.0f} {y2:.0f}"/>')
    style = (
        "text{font:12px monospace;text-anchor:middle}rect{stroke:#456;fill:none}"
        ".leaf{fill:#eef3fa}.region{stroke-dasharray:4}path{fill:none;stroke:#89a}"
    )
    size = f'width="{root.width:.0f}" height="{root.height:.0f}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} style="background:white">'
    return "\n".join([head, f"<style>{style}</style>", *curves, *boxes, "</svg>\n"])
