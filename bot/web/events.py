"""One reply as the JSON events that the browser draws. Each says only what is new.

The browser keeps the conversation, and sends its last turns with each message. It names its text
by a key, and sends the text itself only when the server no longer has it.
"""

from collections.abc import Generator, Iterator
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from bot import Conversation, Decoding, Reply
from bot.conversation.conversation import REMEMBERED
from bot.conversation.messages import Turn
from bot.documents.excerpt import WORD
from bot.documents.files import read_bytes
from bot.web.service import Service

Event = dict[str, Any]
LEAST_WEIGHT = 0.001


class Ask(BaseModel):
    message: str = ""  # with none, the text is summarized
    model: str | None = None
    key: str | None = None
    text: str | None = None
    history: list[Turn] = Field([], max_length=REMEMBERED)
    length: str = "medium"
    style: str = "prose"
    temperature: float = 0
    top_p: float = 1
    top_k: int | None = None
    beams: int | None = None
    seed: int | None = None
    max_tokens: int | None = None


def events(
    service: Service, ask: Ask, files: list[tuple[str, bytes]]
) -> Generator[Event, None, None]:
    decoding = Decoding(
        ask.temperature, ask.top_p, ask.top_k, ask.seed, ask.beams, None, ask.max_tokens
    )
    conversation = service.conversation(ask.model)
    known = service.kept(ask.key) if ask.key else ask.text
    if ask.key and not known and not files:
        yield {"type": "resend"}
        return
    if known:
        conversation.load(known)
    conversation.history = ask.history
    for name, data in files:
        conversation.load(read_bytes(data, name))

    settings: dict[str, Any] = {"length": ask.length, "style": ask.style, "decoding": decoding}
    said = ask.message.strip()
    with (
        conversation.send(ask.message, **settings)
        if said
        else conversation.summarize(**settings) as reply
    ):
        said, document = conversation.history[-1].message, conversation.document
        yield {
            "type": "start",
            "said": said,
            "key": document and service.key(service.name(ask.model), document),
            "text": document.text if document and (files or said != ask.message.strip()) else None,
        }
        yield from _tokens(reply, conversation, said)
    yield {
        "type": "end",
        "kind": reply.kind,
        "reason": reply.finish_reason,
        "evidence": reply.evidence and reply.evidence[:2],
    }


def _tokens(reply: Reply, conversation: Conversation, said: str) -> Iterator[Event]:
    """Pieces are merged into words. Small talk points into the message, all else into the text."""
    window = None
    for token in reply:
        talk = reply.kind == "chat"
        offsets = token.message_offsets if talk else token.offsets
        event = {
            "type": "token",
            "text": token.text,
            "copied": round(token.copied, 3),
            "progress": reply.progress,
            "talk": talk,
        }
        if offsets is not window:
            window = offsets
            words, word_of = _words(said if talk else conversation.text or "", offsets)
            event["read"] = words
        weights = (
            np.bincount(word_of, token.attention, len(words) + 1)[:-1] if words else np.empty(0)
        )
        kept = np.flatnonzero(weights >= LEAST_WEIGHT).tolist()
        yield {**event, "weights": [[*words[i], round(float(weights[i]), 3)] for i in kept]}


def _words(text: str, offsets: np.ndarray) -> tuple[list[list[int]], np.ndarray]:
    """The words that these pieces make up, and each piece's word: one past the last for none."""
    words: list[list[int]] = []
    word_of, reach = [], 0
    for start, end in offsets.tolist():
        if start >= 0 and text[start:end].strip():
            if words and words[-1][0] <= start < reach:
                words[-1][1] = max(words[-1][1], end)
            else:
                words.append([start, end])
                word = WORD.match(text, start, start + 200)
                reach = max(end, word.end() if word else end)
            word_of.append(len(words) - 1)
        else:
            word_of.append(-1)
    return words, np.array(word_of, int) % (len(words) + 1)
