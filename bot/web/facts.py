"""What the web interfaces send beside a reply: its notes as text, and its attention as numbers."""

from collections.abc import Sequence
from typing import Any

from bot import Reply, Token

BEFORE_NOTE = "\n\nNote: "
LEAST_WEIGHT = 1e-4


def notes_after(reply: Reply, unread: Sequence[str] = ()) -> str:
    """For a client that shows only text. `unread` are notes on files that gave no text."""
    return "".join(BEFORE_NOTE + note for note in [*unread, *reply.notes])


def attention(tokens: list[Token]) -> dict[str, Any]:
    return {"tokens": list(map(_numbers, tokens))}


def _numbers(token: Token) -> dict[str, Any]:
    kept = token.attention >= LEAST_WEIGHT
    weights = zip(token.offsets[kept].tolist(), token.attention[kept].tolist(), strict=True)
    return {
        "text": token.text,
        "source": token.source,
        "quoted": token.quoted,
        "copied": round(token.copied, 4),
        "attention": [[*span, round(weight, 4)] for span, weight in weights],
    }
