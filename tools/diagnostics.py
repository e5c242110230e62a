"""`pir-opt`'s errors beside their source: shown under a caret, or checked against comments.

```mlir
// expected-error @+1 {{but is declared}}
%y = pd_op.exp(%x) : (tensor<2xf32>) -> tensor<3xf32>
```
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

_SHOWN_WIDTH = 160

_EXPECTATION = re.compile(r"expected-(error|warning|note|remark)(?![\w])(-re)?")
_DETAILS = re.compile(r" *(?:@([+-]\d{1,9}|above|below|unknown))? *\{\{(.*)\}\}\s*$")


class Source(NamedTuple):
    name: str
    lines: Sequence[str]

    def place_in(self, message: str) -> tuple[int, int] | None:
        """The line and column with which the message starts, if they are this file's."""
        found = re.match(rf"{re.escape(self.name)}:(\d+)(?::(\d+))?: ", message)
        if found is None or not 1 <= int(found[1]) <= len(self.lines):
            return None
        return int(found[1]), int(found[2] or 1)

    def with_caret(self, message: str) -> str:
        if (place := self.place_in(message)) is None:
            return message
        line, column = self.lines[place[0] - 1].rstrip(), max(place[1] - 1, 0)
        # A line of JSON may be the whole file.
        start = max(0, min(column - _SHOWN_WIDTH // 2, len(line) - _SHOWN_WIDTH))
        shown = "".join(c if c.isprintable() else " " for c in line[start : start + _SHOWN_WIDTH])
        return f"{message}\n{shown}\n{' ' * min(column - start, len(shown))}^"


class _Expectation(NamedTuple):
    kind: str
    line: int | None
    """Where the diagnostic must be. None for one that has no place in this file."""
    text: str
    pattern: re.Pattern[str]
    place: str
    """Of the comment."""


class Expectations:
    """The `expected-error` comments of a file, in `mlir-opt`'s syntax, and how they were met."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._open: list[_Expectation] = []
        self._faults: list[str] = []
        comments = {
            number: found
            for number, line in enumerate(source.lines, 1)
            if "//" in line and (found := _EXPECTATION.search(line, line.index("//")))
            # Prose may speak of such comments.
            if "{{" in line[found.end() :]
        }
        self.exist = bool(comments)
        for number, found in comments.items():
            place = f"{source.name}:{number}:{found.start() + 1}"
            if (details := _DETAILS.match(found.string, found.end())) is None:
                self._faults.append(f"{place}: write this as {found[0]} @+1 {{{{TEXT}}}}")
                continue
            try:
                pattern = _pattern(details[2], is_regex=bool(found[2]))
            except re.error as error:
                self._faults.append(f"{place}: bad regular expression: {error}")
                continue
            line = number
            if step := {"above": -1, "below": 1}.get(details[1]):
                while line in comments:
                    line += step
            elif details[1]:
                line = None if details[1] == "unknown" else number + int(details[1])
            self._open.append(_Expectation(found[1], line, details[2], pattern, place))

    def meet(self, message: str) -> None:
        """Take note of an error."""
        place = self._source.place_in(message)
        line = None if place is None else place[0]
        cause = message if place is None else message[len(self._source.name) :].partition(": ")[2]
        for each in self._open:
            if each.kind == "error" and each.line == line and each.pattern.search(cause):
                self._open.remove(each)
                return
        self._faults.append(f"{message.removesuffix(cause)}unexpected error: {cause}")

    def faults(self) -> list[str]:
        unmet = (f'{e.place}: expected {e.kind} "{e.text}" was not produced' for e in self._open)
        return [*self._faults, *unmet]


def _pattern(text: str, is_regex: bool) -> re.Pattern[str]:
    """In an `expected-error-re`, each inner `{{...}}` is a regular expression."""
    parts = re.split(r"\{\{(.*?)\}\}", text) if is_regex else [text]
    return re.compile("".join(f"(?:{p})" if i % 2 else re.escape(p) for i, p in enumerate(parts)))
