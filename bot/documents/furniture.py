"""Mark what stands around a text's own matter. Nothing is removed: questions still reach it."""

import re

from bot.documents.blocks import Block
from bot.documents.outline import role
from bot.english.sentences import ends_sentence

FORMULA = re.compile(
    r"(?P<greeting>(?:Hi|Hello|Hey|Dear|Good \w+)(?: [\w.]+){0,3}(?<!\.)[,:!]?$)"
    r"|(?P<closing>(?i:(?:\w+ )?(?:regards|sincerely|faithfully|wishes|best|thanks|thank you"
    r"|cheers)),$|--$|Sent from my )"
    r"|(?P<reply>.{0,200}\bwrote:$)"
    r"|(?P<forward>(?i:\W*(?:begin )?forwarded message\W*$))"
    r"|(?P<original>(?i:\W*original message\W*$))"
    r"|(?P<rights>(?:Copyright|©) ?(?:©|\([cC]\))? ?\d{4}|.{0,200}\bAll [Rr]ights [Rr]eserved"
    r"|.{0,300}\b[Tt]his (?:document|work|book|manual|publication|article) (?:is|may|can)\b"
    r".{0,40}\b(?:(?:re)?distributed|licen[sc]ed|reproduced|copied)\b)"
)
SIGNATURE = 6  # lines
OWN_WORDS = 25  # that a mail must have, for what it quotes to be left out of its summary


def mark_by_wording(blocks: list[Block]) -> None:
    formulas = [
        found.lastgroup if block.kind != "turn" and (found := FORMULA.match(block.text)) else None
        for block in blocks
    ]
    for at, (block, formula) in enumerate(zip(blocks, formulas, strict=True)):
        block.furniture |= bool(formula) or _is_contents_entry(block)
        if formula == "closing":
            _mark_signature(blocks[at + 1 : at + 1 + SIGNATURE])
    _mark_imprint(blocks, formulas)
    if "reply" in formulas or any(block.kind == "header" and block.label for block in blocks):
        _mark_quoted_mail(blocks, formulas)


def _is_contents_entry(block: Block) -> bool:
    return block.text[-1:].isalnum() and "....." in block.text.replace(" ", "")


def _mark_signature(following: list[Block]) -> None:
    """Names and addresses, as far as the next sentence or postscript."""
    for block in following:
        text = block.text
        if block.is_heading and block is not following[0]:
            break
        is_sentence = ends_sentence(text) and len(text.split()) > 4
        if (
            is_sentence
            or len(text) > 120
            or text.replace(".", "").upper().startswith(("PS ", "PS:"))
        ):
            break
        if block.kind in ("quote", "header"):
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


def _mark_imprint(blocks: list[Block], formulas: list[str | None]) -> None:
    """The terms that follow a copyright notice at the front, as far as the next heading."""
    front = formulas[: min(30, len(blocks) // 5)]
    if "rights" in front:
        following = blocks[front.index("rights") :][:12]
        ends = [at for at, block in enumerate(following) if block.is_heading]
        for block in following[: ends[0] if ends else 0]:
            block.furniture = True


def _mark_quoted_mail(blocks: list[Block], formulas: list[str | None]) -> None:
    """What a reply quotes is not its news. What a mail forwards, or all that it holds, is."""
    own = sum(len(b.text.split()) for b in blocks if b.kind != "quote" and not b.furniture)
    forwarded = earlier = False
    for block, formula in zip(blocks, formulas, strict=True):
        forwarded = formula == "forward" or (forwarded and formula != "reply")
        earlier |= formula == "original"
        if (
            (earlier or block.kind == "quote")
            and not forwarded
            and (own >= OWN_WORDS or ("reply" in formulas and own))
        ):
            block.furniture = True
