"""From a text to its blocks.

markup and rows: what one writer typed; chats, layouts and turns: a chat; headers and threads: mail;
speech: subtitles; headings: the outline; furniture: what a summary leaves out.
"""

from bot.documents.blocks import Block
from bot.documents.lines import Line, split_lines
from bot.documents.marks import NOTE
from bot.documents.parsing import chats, furniture, headings, markup, speech, threads, turns


def parse(text: str) -> list[Block]:
    lines, heads = split_lines(text)
    if (blocks := speech.cues(lines)) is None:
        front, at = _front_matter(lines)
        blocks = _credited(text, lines[at:])
        headings.find_headings(_outlined(blocks))
        blocks = front + blocks
        headings.find_title(blocks)
    blocks += [Block("paragraph", [line], furniture=True) for line in heads]
    blocks = sorted((b for b in blocks if b.text.strip()), key=lambda block: block.lines[0].start)
    furniture.mark_by_wording(blocks)
    headings.connect(blocks)
    for block in blocks:
        if block.heading and block.heading.turn not in (-1, block.turn):  # another mail's
            block.heading = None
    furniture.mark_by_heading(blocks)
    return blocks


def _credited(text: str, lines: list[Line]) -> list[Block]:
    """A mail may show a chat, and a chat a mail. The text is what it starts as."""
    chat = chats.find(lines)
    chat_start = chat.openings[0].start if chat else len(lines)
    if blocks := threads.thread(text, lines, chat_start):
        return blocks
    if chat:
        return turns.blocks(chat, lines)
    furniture.mark_letter(text, blocks := markup.blocks_of(lines))
    return blocks


def _outlined(blocks: list[Block]) -> list[Block]:
    """Where people take turns, a short line or a question is what someone said, and no heading."""
    if len({block.turn for block in blocks if block.speaker}) < 2:
        return blocks
    return [b for b in blocks if b.turn < 0 or b.kind == "turn" or b.text.startswith(NOTE)]


def _front_matter(lines: list[Line]) -> tuple[list[Block], int]:
    """YAML or TOML between two fences at the top."""
    texts = [line.text for line in lines[:100]]
    if texts[:1] not in (["---"], ["+++"]) or texts[0] not in texts[2:]:
        return [], 0
    if not texts[1].replace("=", ":").partition(":")[0].strip().replace("-", "_").isidentifier():
        return [], 0
    stop = texts.index(texts[0], 1)
    headers = [Block("header", [line], furniture=True) for line in lines[1:stop] if line.text]
    return headers, stop + 1
