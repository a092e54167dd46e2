"""Headings and what stands under them. A question for a list gets the list, not one item."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bot.documents.clean import BULLET, LINE
from bot.documents.excerpt import Span
from bot.documents.terms import terms

LABEL = re.compile(r"([A-Z][\w ]{2,30}): +(\S.*)")
LONGEST_HEADING = 12  # words


@dataclass(frozen=True)
class Section:
    heading: frozenset[str]  # its terms
    items: list[Span]  # without their bullets
    is_list: bool

    @property
    def span(self) -> Span:
        return self.items[0][0], self.items[-1][1]

    def is_named_by(self, asked: list[str]) -> bool:
        """Whether a question asks for nothing but what the heading says."""
        wanted, heading = _roots(asked) - {"list"}, _roots(self.heading)
        return bool(wanted) and (wanted <= heading if self.is_list else wanted == heading)

    def is_about(self, asked: list[str]) -> bool:
        return not _roots(asked).isdisjoint(_roots(self.heading))


def _roots(stems: Iterable[str]) -> set[str]:
    """Headings are nouns where questions have verbs: "Decisions" and "What did we decide?"."""
    return {stem[:4] for stem in stems}


def find_sections(text: str) -> Iterator[Section]:
    """Every list, every short heading with the line under it, and every "Label: value" line."""
    lines = [line for line in LINE.finditer(text) if line[0].strip()]
    bullets = [BULLET.match(line[0]) for line in lines]
    at = 0
    while at < len(lines):
        above = lines[at - 1][0].rstrip() if at and not bullets[at - 1] else ""
        titled = above.endswith(":") or (
            above[-1:].isalnum() and len(above.split()) <= LONGEST_HEADING and ": " not in above
        )
        heading = frozenset(terms(above.rpartition(". ")[2]) if titled else ())
        stop = at + 1
        if bullets[at]:
            while stop < len(lines) and bullets[stop]:
                stop += 1
        elif above.endswith(":"):  # items need no bullets to be a list
            while stop < len(lines) and _is_bare_item(lines[stop - 1], lines[stop]):
                stop += 1
        items = [
            (line.start() + (bullet.end() if bullet else 0), line.start() + len(line[0].rstrip()))
            for line, bullet in zip(lines[at:stop], bullets[at:stop], strict=True)
        ]
        items = [(start, end) for start, end in items if start < end]
        if items and (heading or len(items) > 1):
            yield Section(heading, items, len(items) > 1)
        if not bullets[at] and (label := LABEL.match(text, *lines[at].span())):
            yield Section(frozenset(terms(label[1])), [label.span(2)], False)
        at = stop


def _is_bare_item(before: re.Match, line: re.Match) -> bool:
    close = line.start() == before.end() + 1
    return close and all(
        len(each[0]) < 100 and each[0][-1] not in ".?!:" for each in (before, line)
    )
