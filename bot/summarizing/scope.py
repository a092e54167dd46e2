"""The part of a text that a summary is to be about: a page, a speaker, a section or a topic."""

import re
from collections import defaultdict

from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.english.figures import whole_number
from bot.english.terms import PARTS, terms, words_of
from bot.reply import page_word
from bot.summarizing.statements import Statement, statements

PAGES = re.compile(r"(?i)(?:pages?|slides?|pp?\.?) ?(\d+|last|final)(?: ?(?:to|-|–) ?(\d+|last))?")


def scope(document: Document, about: str | None) -> list[Statement]:
    """Its sentences, without headings or furniture. Empty if the text has nothing about it."""
    found = document.keep(statements)
    body = [each for each in found if not each.block.furniture and not each.block.is_heading]
    if not about:
        return body
    if pages := pages_named(document, about):
        shown = (each for each in found if not each.block.furniture)
        return [each for each in shown if _page(document, each) in pages]
    if spoken := said_by(body, about):
        return spoken
    wanted = set(terms(about)) - PARTS or set(terms(about))
    headings = _headings([each for each in found if each.block.kind == "heading"], wanted)
    under = [each for each in body if not headings.isdisjoint(each.block.headings)]
    return under or _passages(body, wanted)


def has_section(document: Document, name: str) -> bool:
    headings = [each for each in document.keep(statements) if each.block.kind == "heading"]
    return bool(_headings(headings, set(terms(name))))


def lacking(document: Document, about: str) -> str:
    """What to tell the user where the scope is empty."""
    if not (pages := pages_named(document, about)):
        return f'The text has nothing about "{about}".'
    word, count = page_word(document.name), _page_count(document)
    if pages[0] in range(1, count + 1):
        return f"There is no text to sum up on {word} {pages[0]}."
    return f"The text has only {count:,} {word}s." if count > 1 else "The text has only one page."


def pages_named(document: Document, about: str) -> range | None:
    if not (named := PAGES.fullmatch(about.strip())):
        return None
    ends = (named[1], named[2] or named[1])
    first, last = sorted(
        whole_number(n) or 0 if n.isdigit() else _page_count(document) for n in ends
    )
    return range(first, last + 1)


def said_by(body: list[Statement], name: str) -> list[Statement]:
    wanted = {word.removesuffix("'s") for word in words_of(name)}
    speakers = {each.block.speaker.text for each in body if each.block.speaker}
    named = {speaker for speaker in speakers if wanted and wanted <= set(words_of(speaker))}
    return [each for each in body if each.block.speaker and each.block.speaker.text in named]


def _page_count(document: Document) -> int:
    return document.page(len(document.text.rstrip()) - 1) or 1


def _page(document: Document, each: Statement) -> int:
    return document.page(document.extent(range(each.index, each.index + 1))[0]) or 1


def _headings(headings: list[Statement], wanted: set[str]) -> set[Block]:
    """Those that hold all that is wanted. One that says nothing else goes before the rest."""
    held: dict[Block, set[str]] = defaultdict(set)
    for each in headings:
        held[each.block].update(each.terms)
    named = {block for block, own in held.items() if wanted and wanted <= own}
    exact = {block for block in named if not any(t.isalpha() for t in held[block] - wanted - PARTS)}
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
