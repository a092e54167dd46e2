"""The part of a text that a summary is to be about: all its matter, a section, or a topic."""

from collections import defaultdict

from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.english.terms import terms
from bot.summarizing.statements import Statement, statements

# "The section on leave" is about leave.
FRAMING = frozenset(terms("section chapter part clause paragraph topic passage say said"))


def matter(document: Document, about: str | None) -> list[Statement]:
    """Empty if the text has nothing about it."""
    found = document.keep(statements)
    body = [each for each in found if not each.block.furniture and not each.block.is_heading]
    if not about:
        return body
    wanted = set(terms(about)) - FRAMING or set(terms(about))
    if headings := _headings([each for each in found if each.block.kind == "heading"], wanted):
        under = [each for each in body if not headings.isdisjoint(each.block.headings)]
        if under:
            return under
    return _passages(body, wanted)


def _headings(headings: list[Statement], wanted: set[str]) -> set[Block]:
    """Those that hold all that is wanted. One that says nothing else goes before the rest."""
    held: dict[Block, set[str]] = defaultdict(set)
    for each in headings:
        held[each.block].update(each.terms)
    named = {block for block, own in held.items() if wanted and wanted <= own}
    exact = {
        block for block in named if not any(t.isalpha() for t in held[block] - wanted - FRAMING)
    }
    return exact or named


def _passages(body: list[Statement], wanted: set[str]) -> list[Statement]:
    """In each block that has the topic's terms, the sentences with one and those just after."""
    blocks: dict[Block, list[Statement]] = defaultdict(list)
    for each in body:
        blocks[each.block].append(each)
    found = []
    for block, held in blocks.items():
        context = {
            *terms(block.heading.text if block.heading else ""),
            *terms(block.label.text if block.label else ""),
        }
        if len(wanted & context.union(*(each.terms for each in held))) > 0.6 * len(wanted):
            hits = {each.index for each in held if not wanted.isdisjoint(each.terms)}
            found += [each for each in held if not hits or {each.index, each.index - 1} & hits]
    return found
