"""Mark what stands around a text's own content. Nothing is removed: questions still reach it."""

from itertools import pairwise, zip_longest

from bot.documents.blocks import Block
from bot.documents.lines import Line
from bot.documents.outline import role
from bot.english.correspondence import (
    GREETING,
    MAIL_FOOTER,
    POSTSCRIPT,
    RESPONSES,
    SENT_FROM,
    SIGN_OFF,
)
from bot.english.layout import RIGHTS
from bot.english.sentences import ends_sentence
from bot.english.terms import negates, words_of

SIGNATURE_BLOCKS = 12  # blocks


def mark_by_wording(blocks: list[Block]) -> None:
    notices = [block.kind != "turn" and bool(RIGHTS.match(block.text)) for block in blocks]
    for block, is_notice in zip(blocks, notices, strict=True):
        block.furniture |= is_notice or _is_contents_entry(block)
    _mark_imprint(blocks, notices)


def mark_letter(text: str, blocks: list[Block]) -> None:
    """The greeting, the closing and the signature, in a text that need not be a letter."""
    for at, block in enumerate(blocks):
        if block.kind == "paragraph" and len(block.lines) == 1 and len(words := block.text) < 60:
            block.furniture |= bool(GREETING.match(words) or SENT_FROM.match(words))
            if words == "--" or (words.endswith(",") and SIGN_OFF.match(words)):
                _mark_signature(text, blocks[at : at + SIGNATURE_BLOCKS])


def mark_mail(text: str, blocks: list[Block], sender: Line | None) -> Line | None:
    """All that frames a mail's own words. Returns the name that it is signed with."""
    names, signed = set(words_of(sender.text)) if sender else set(), None
    for at, block in enumerate(blocks):
        if MAIL_FOOTER.search(block.text[:1000]) and block.kind != "code":
            _mark_footer(text, blocks, at)
    for at, (block, after) in enumerate(zip_longest(blocks, blocks[1:])):
        first = block.lines[0].text
        words = words_of(first) if len(first) < 40 and block.kind in ("paragraph", "code") else []
        is_greeting = 0 < len(words) <= 3 and block.text == first and first.endswith(",")
        is_closing = first == "--"
        if not at:
            block.furniture |= is_greeting and words[0] not in RESPONSES and not negates(first)
        elif words and names.issuperset(words):  # and not as one of a list of names
            before = blocks[at - 1]
            is_end = before.furniture or ends_sentence(before.text) or before.text.count(" ") > 3
            is_closing = is_end and first[-1] not in ":?" and not before.text.endswith(":")
        elif words and after and _is_name(after):
            is_senders = not names.isdisjoint(words_of(after.lines[0].text))
            if is_closing := bool(SIGN_OFF.match(first)) or (is_greeting and is_senders):
                signed = signed or after.lines[0]
        if is_closing:
            _mark_signature(text, blocks[at : at + SIGNATURE_BLOCKS])
    mark_letter(text, blocks)
    return signed


def _is_name(block: Block) -> bool:
    words = block.lines[0].text.split()
    return block.kind == "paragraph" and len(words) < 4 and all(w[0].isupper() for w in words)


def _adjoins(text: str, block: Block, following: Block) -> bool:
    """Whether no blank line parts them."""
    return len(f"{text[block.end : following.start]}.".splitlines()) < 3


def _mark_footer(text: str, blocks: list[Block], at: int) -> None:
    """With the short lines that adjoin it, such as a list's address."""
    blocks[at].furniture = True
    for before, block in pairwise(blocks[at : at + SIGNATURE_BLOCKS]):
        if not _adjoins(text, before, block) or POSTSCRIPT.match(block.text):
            break
        block.furniture = True


def _is_contents_entry(block: Block) -> bool:
    return block.text[-1:].isalnum() and "....." in block.text.replace(" ", "")


def _mark_signature(text: str, blocks: list[Block]) -> None:
    """From a closing, through names, addresses and mottoes, to the next sentence or postscript."""
    blocks[0].furniture, unbroken = True, True
    for number, (before, block) in enumerate(pairwise(blocks)):
        words = block.text
        unbroken &= _adjoins(text, before, block)
        is_sentence = ends_sentence(words, ".!?:") and len(words.split()) > 4
        is_motto = unbroken and (number > 0 or not blocks[0].text.endswith(","))
        if POSTSCRIPT.match(words) or block.kind in ("quote", "turn", "gap") or block.is_heading:
            break
        if not (is_motto or block.furniture) and (is_sentence or len(words) > 120):
            break
        if not unbroken and number and (block.kind == "item" or words.endswith(":")):
            break
        block.kind, block.furniture = "row" if block.kind == "row" else "paragraph", True


def mark_by_heading(blocks: list[Block]) -> None:
    """Contents and references. Where no heading ends the contents, the first sentence does."""
    roles = {block: role(block) for block in blocks if block.is_heading}
    ended = None
    for block in blocks:
        heading = block if block.is_heading else block.heading
        if heading and roles[heading] == "references":
            block.furniture = True
        elif heading and roles[heading] == "contents" and heading is not ended:
            if block.kind == "paragraph" and ends_sentence(block.text) and len(block.text) > 100:
                ended = heading
            else:
                block.furniture = True


def _mark_imprint(blocks: list[Block], notices: list[bool]) -> None:
    """The terms that follow a copyright notice at the front, as far as the next heading."""
    front = notices[: min(30, len(blocks) // 5)]
    if any(front):
        following = blocks[front.index(True) :][:12]
        ends = [at for at, block in enumerate(following) if block.is_heading]
        for block in following[: ends[0] if ends else 0]:
            block.furniture = True
