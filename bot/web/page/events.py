"""One reply as the JSON events that the browser draws. Each says only what is new.

The browser keeps the conversation, and sends its last turns with each message. It names each text
by a key, and sends the texts themselves only when the server no longer has one of them.
"""

from collections.abc import Generator, Iterator
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from bot import Conversation, Decoding, Document, GistbotError, Reply, TextError
from bot.conversation.conversation import MOST_TEXTS, REMEMBERED
from bot.conversation.messages import Turn
from bot.documents.excerpt import Excerpt, Span
from bot.documents.texts import Texts
from bot.generation.words import joins, merged
from bot.reading.files import read_bytes
from bot.reply import PULSE, Token
from bot.web.service import Service

Event = dict[str, Any]
LEAST_WEIGHT = 0.001
LONGEST_CITED = 600  # characters


class Text(BaseModel):
    key: str = ""
    name: str | None = None
    text: str | None = None
    asked: bool = True
    model: str | None = None

    def document(self, service: Service) -> Document | None:
        """None if it came as a key that the server has forgotten."""
        given = self.text or service.kept(self.key)
        return service.bots[service.name(self.model)].document(given, self.name) if given else None


class Earlier(BaseModel):
    message: str
    reply: str
    place: tuple[int, int, int] | None = None  # of the evidence: which text, and the span in it


class Ask(BaseModel):
    message: str = ""  # with none, the texts are summarized
    pasted: str | None = None
    with_files: bool = False  # also on a Retry, which does not send them again
    model: str | None = None
    texts: list[Text] = Field([], max_length=MOST_TEXTS)
    history: list[Earlier] = Field([], max_length=REMEMBERED)
    length: str = "medium"
    style: str = "prose"
    temperature: float = 0
    top_p: float = 1
    top_k: int | None = None
    beams: int | None = None
    seed: int | None = None
    max_tokens: int | None = None
    free: bool = False

    def settings(self) -> dict[str, Any]:
        decoding = self.model_dump(include=set(Decoding.__dataclass_fields__))
        return {"length": self.length, "style": self.style, "decoding": Decoding(**decoding)}


def events(
    service: Service, ask: Ask, files: list[tuple[str, bytes]]
) -> Generator[Event, None, None]:
    settings, model = ask.settings(), service.name(ask.model)
    known = [document for text in ask.texts if (document := text.document(service))]
    if len(known) < len(ask.texts):
        yield {"type": "resend"}
        return
    conversation = service.conversation(model)
    known = [conversation.add(document) for document in known]
    conversation.choose(each for each, text in zip(known, ask.texts, strict=True) if text.asked)
    conversation.history = [_turn(each, known, conversation.texts) for each in ask.history]

    bot, batch, unread = service.bots[model], [], []
    for name, data in files:
        try:
            batch.append(bot.document(Excerpt.of(read_bytes(data, name)).text, name))
        except GistbotError as error:
            unread.append(str(error))
        yield {"type": "progress", "progress": 0}
    if unread and not batch:
        raise TextError(" ".join(unread))

    message, pasted = ask.message.strip(), ask.pasted and ask.pasted.strip()
    brought: tuple[Document, ...] = ()
    if batch:  # a text in the message is kept too, but the files are what is asked
        message, beside = bot.router.divide(message, pasted, True) if message else ("", "")
        brought = conversation.add_all([beside] if beside else []) + conversation.add_all(batch)
        pasted = ""
    before = conversation.texts
    reply = (
        conversation.send(message, pasted=pasted, **settings)
        if message
        else conversation.summarize(**settings)
    )
    said, texts = conversation.history[-1].message, conversation.texts
    if ask.with_files and reply.kind == "chat":  # "Here is the report" asks for its summary
        reply = conversation.summarize(**settings)
    brought = brought or (texts.asked if texts is not before else ())
    listed = [
        {
            "known": known.index(document) if document in known else None,
            "text": None if document in known else document.text,
            "name": document.name,
            "key": service.key(model, document),
            "start": start,
            "asked": document in texts.asked,
            "brought": document in brought,
        }
        for document, start in texts.starts.items()
    ]
    with reply:
        yield {"type": "start", "said": said, "texts": listed}
        yield from _reply(reply, conversation, unread)


def _turn(earlier: Earlier, known: list[Document], texts: Texts) -> Turn:
    turn = Turn(earlier.message, earlier.reply)
    if earlier.place and earlier.place[0] in range(len(known)):
        number, start, end = earlier.place
        turn.place = texts.starts[known[number]] + start, texts.starts[known[number]] + end
    return turn


def _reply(reply: Reply, conversation: Conversation, unread: list[str]) -> Iterator[Event]:
    texts, words = conversation.texts, _Words()
    noted: list[str] = []
    while True:
        token = reply.step()
        if (notes := unread + reply.notes) != noted:  # at once, so that a stopped reply has them
            yield {"type": "notes", "notes": (noted := notes)}
        if token is None:
            break
        if token is PULSE:
            yield {"type": "progress", "progress": reply.progress}
            continue
        # Small talk points into the message, and all else into the texts.
        event = (
            words.add(token, conversation.history[-1].message, token.message_offsets)
            if reply.kind == "chat"
            else words.add(token, texts.text, token.offsets)
        )
        yield {"type": "token", "kind": reply.kind, "progress": reply.progress, **event}
    evidence = reply.evidence
    others = (
        passage
        for passage in reply.passages
        if not evidence or passage.end <= evidence.start or evidence.end <= passage.start
    )
    yield {
        "type": "end",
        "kind": reply.kind,
        "reason": reply.finish_reason,
        "evidence": evidence and _citation(texts, evidence[:2]),
        "passages": [_citation(texts, passage[:2]) for passage in others],
    }


class _Words:
    """Tokens as parts of the reply's words, with their attention summed over the source's words."""

    def __init__(self) -> None:
        self._last, self._offsets = "", np.empty(0)

    def add(self, token: Token, source: str, offsets: np.ndarray) -> Event:
        goes_on = joins(self._last, token.text)
        self._last = self._last * goes_on + token.text.lstrip()
        event = {"text": token.text, "joins": goes_on, "copied": round(token.copied, 3)}
        if len(token.attention) == len(offsets) == 1:
            return {**event, "quotes": offsets[0].tolist(), "weights": []}
        if not len(offsets):
            return {**event, "weights": []}
        if offsets is not self._offsets:  # a window's tokens share theirs
            self._offsets, (self._read, self._word_of) = offsets, merged(source, offsets)
            event["read"] = self._read
        weights = np.bincount(self._word_of, token.attention, len(self._read) + 1)[:-1]
        kept = np.flatnonzero(weights >= LEAST_WEIGHT).tolist()
        return {**event, "weights": [[*self._read[i], round(float(weights[i]), 3)] for i in kept]}


def _citation(texts: Texts, span: Span) -> dict[str, Any]:
    """A passage in plain words, with its page and section."""
    document, start = texts.locate(span[0])
    end = start + span[1] - span[0]
    words = document.text[start:end]
    if document.sentences:
        words = document.sentences.join(document.sentences_at((start, end))).spelled(document.text)
    words = " ".join(words.split())
    return {
        "start": span[0],
        "end": span[1],
        "text": words
        if len(words) <= LONGEST_CITED
        else words[:LONGEST_CITED].rsplit(" ", 1)[0] + " …",
        "place": texts.passage(document, (start, end)).place(name=False),
    }
