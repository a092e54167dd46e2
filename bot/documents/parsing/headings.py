"""Headings that nothing marks, the title, and what each block stands under."""

from itertools import groupby, pairwise

from bot.documents.blocks import Block
from bot.documents.marks import section_depth
from bot.documents.outline import role
from bot.english.sentences import ends_sentence
from bot.english.terms import STOPWORDS

LONGEST_HEADING = 14  # words
BARE_LEVEL = 2


def find_headings(blocks: list[Block]) -> None:
    """In plain text, a short line with no full stop is a heading, or among its like an item."""
    marked = sum(block.kind == "heading" for block in blocks) > 1
    if sum(block.kind == "turn" for block in blocks) > len(blocks) / 2:
        return
    at, bare_headings = 0, []
    for bare, run in groupby(list(map(_is_bare, blocks))):
        stop = at + len(list(run))
        if bare:
            opens_list = at > 0 and blocks[at - 1].text.endswith(":")
            heads = stop < len(blocks) and not marked and not (opens_list and stop - at == 1)
            if stop - at > 3 or (opens_list and stop - at > 1):
                # The last of a list heads what follows only if a blank line sets it apart.
                heads = heads and blocks[stop - 1].start - blocks[stop - 2].end > 2
                end = stop - 1 if heads else stop
                for block in blocks[at:end]:
                    block.kind = "item"
                at = end
            if heads and not _goes_on(blocks[stop - 1], blocks[stop]):
                bare_headings += blocks[at:stop]
        at = stop
    if marked:
        return
    numbered = [block for block in [*bare_headings, *_numbered_items(blocks)] if _depth(block)]
    for block in {*bare_headings, *numbered}:
        # Among numbered sections, one without a number is a part of the last, or a main part too.
        minor = len(numbered) > 2 and not role(block) and not block.text.isupper()
        depth = _depth(block) or (3 if minor else 1)
        block.kind, block.level = "heading", BARE_LEVEL + depth - 1
        if block.label:
            block.lines, block.label = [block.label, *block.lines], None
    _question_headings(blocks)


def _goes_on(block: Block, following: Block) -> bool:
    """Whether a line is the start of a sentence that a list or some code ends."""
    if block.text.split()[-1] in STOPWORDS:
        return True
    text = following.text
    return following.kind != "item" and text[0].islower() and not text[:9].isalpha()


def _is_bare(block: Block) -> bool:
    is_free = block.kind == "paragraph" and not (block.furniture or block.entry)
    return is_free and _reads_as_heading(block)


def _reads_as_heading(block: Block) -> bool:
    text = block.lines[0].text.strip("*_")
    if len(block.lines) > 1 or len(text) > 110 or len(words := text.split()) > LONGEST_HEADING:
        return False
    if not words or text[0].islower() or not text[0].isalnum() or "://" in text or "=" in text:
        return False
    least = 2 if text.isupper() else 3  # letters: "IT" and "HR" are names
    if sum(map(str.isalpha, text)) < max(least, len(text) / 2) or ends_sentence(text, ".!?:;,。"):
        return False
    name, colon, value = text.partition(": ")  # "Due: 3 May" is a field, and "Part 2: Rivers" not
    return not colon or (len(name.split()) > 1 and value[:1].isupper() and "," not in value)


def _depth(block: Block) -> int:
    return section_depth((block.label or block.lines[0]).text.split()[0])


def _numbered_items(blocks: list[Block]) -> list[Block]:
    """Those that head a section: they read as headings, and are not one of a list of their like."""

    def alike(one: Block | None, other: Block) -> bool:
        if not one or one.kind != "item":
            return False
        return one.level == other.level and _depth(one) == _depth(other)

    found = [
        block
        for before, block, after in zip([None, *blocks], blocks, blocks[1:], strict=False)
        if block.kind == "item"
        and block.label
        and _depth(block)
        and _reads_as_heading(block)
        and not alike(after, block)
        and not (before and alike(before, block) and _reads_as_heading(before))
    ]
    return found if len(found) > 1 else []


def _question_headings(blocks: list[Block]) -> None:
    """The questions of a FAQ, each on a line of its own above its answer."""

    def asks(block: Block) -> bool:
        text = block.text
        whole = block.kind == "paragraph" and len(text) < 200 and ". " not in text[3:]
        return whole and text.endswith("?") and not text[0].islower()

    found = [b for b, after in pairwise(blocks) if asks(b) and not asks(after)]
    if len(found) > 1:
        for block in found:
            block.kind, block.level = "heading", BARE_LEVEL + 3


def find_title(blocks: list[Block]) -> None:
    """The heading that opens the text is its title. Failing that, its front matter's or subject."""
    headings = [block for block in blocks if block.kind == "heading" and not block.furniture]
    body = [block for block in blocks if not block.furniture]
    if headings and headings[0] in body[:3]:
        first = headings[0]
        above_all = all(other.level > first.level for other in headings[1:])
        is_section = role(first) or first.text.split()[0].replace(".", "").isdigit()
        is_section = is_section or sum(block.text.endswith("?") for block in headings[:2]) == 2
        if not is_section and (first is body[0] or (first.level == 1 and above_all)):
            first.kind, first.level = "title", 0
            return
    for at, block in enumerate(blocks[:40]):
        name, _, value = block.text.replace("=", ":", 1).partition(":")
        if block.kind == "header" and not block.label and name.strip() == "title":
            line = block.lines[0].cut(len(block.text) - len(value))
            quoted = len(line.text) > 1 and line.text[0] == line.text[-1] in "\"'"
            blocks[at] = Block("title", [line.cut(1, -1) if quoted else line])
            return


def connect(blocks: list[Block]) -> None:
    """Give each block its heading, and each item what opens its list."""
    headings: list[Block] = []
    items: list[tuple[int, Block]] = []  # the last at each indent
    opener = None
    for block in blocks:
        if block.is_heading and not block.furniture:
            headings = [each for each in headings if each.level < block.level]
        block.heading = headings[-1] if headings else None
        if block.furniture or block.entry:
            continue
        if block.kind == "item":
            items = [*(each for each in items if each[0] < block.level), (block.level, block)]
            block.parent, block.level = items[-2][1] if items[1:] else opener, len(items) - 1
        else:
            if block.is_heading:
                headings.append(block)
            opens = block.kind == "paragraph" and not ends_sentence(block.text)
            items, opener = [], block if opens else None
