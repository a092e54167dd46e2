"""The order in which a person reads the boxes of a slide."""

from typing import NamedTuple

SLACK = 0.12  # of a box's size, by which it may reach into its neighbour
DEEPEST = 20


class Frame(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    is_label: bool  # one short line, which may head another box

    def heads(self, other: "Frame") -> bool:
        above = self.left < other.right and other.left < self.right and self.top < other.top
        beside = self.top < other.bottom and other.top < self.bottom and self.left < other.left
        return self.is_label and (above or beside)


Shapes = list[tuple[int, Frame]]


def reading_order(frames: list[Frame]) -> list[int]:
    return [index for index, _ in _ordered(list(enumerate(frames)), DEEPEST)]


def _ordered(boxes: Shapes, depth: int) -> Shapes:
    """Columns from left to right, and what spans them from top to bottom."""
    columns, rows = _parts(boxes, across=True), _parts(boxes, across=False)
    if len(columns) > 1:
        parts = rows if _reads_across(columns, rows) else columns
    else:
        parts = rows[:1]
        for row in rows[1:]:
            if len(_parts(parts[-1] + row, across=True)) > 1:
                parts[-1] = parts[-1] + row
            else:
                parts.append(row)
    if len(parts) < 2 or not depth:
        return sorted(boxes, key=lambda box: (box[1].top, box[1].left))
    return [box for part in parts for box in _ordered(part, depth - 1)]


def _reads_across(columns: list[Shapes], rows: list[Shapes]) -> bool:
    """Whether the labels stand beside what they head, and not above it."""
    if len(columns[0]) != len(rows) or any(len(row) < 2 for row in rows):
        return False
    if not all(frame.is_label for _, frame in columns[0]):
        return False
    stored = [index for row in rows for index, _ in row]
    if all(frame.is_label for row in rows for _, frame in row):  # only the writer's order can tell
        return stored == sorted(stored)
    return not all(frame.is_label for _, frame in rows[0])


def _parts(boxes: Shapes, across: bool) -> list[Shapes]:
    """Cut at each gap that runs through all of them, and keep each part in its stored order."""

    def extent(box: tuple[int, Frame]) -> tuple[float, float]:
        start, end = box[1][0:3:2] if across else box[1][1:4:2]
        return start + SLACK * (end - start), end - SLACK * (end - start)

    parts: list[Shapes] = []
    reach = 0.0
    for box in sorted(boxes, key=extent):
        start, end = extent(box)
        if not parts or start > reach:
            parts.append([])
            reach = end
        parts[-1].append(box)
        reach = max(reach, end)
    return list(map(sorted, parts))
