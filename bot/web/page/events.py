"""One reply as the JSON events that the browser draws. Each says only what is new.

The browser keeps the conversation, and sends its last turns with each message. It names each text
by a key, and sends the texts themselves only when the server no longer has one of them.
"""

from collections.abc import Generator, Iterable, Iterator
from itertools import count
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from bot import Conversation, Decoding, Document, GistbotError, Reply, TextError
from bot.conversation.conversation import MOST_TEXTS, REMEMBERED
from bot.conversation.messages import Turn
from bot.documents.excerpt import Span
from bot.documents.texts import Texts
from bot.generation.words import joins, merged
from bot.reply import PULSE, Token
from bot.web.page.originals import Original, read_file
from bot.web.service import Service
from bot.web.store import Store
from bot.web.workers import Reading, Work

Event = dict[str, Any]
Files = list[tuple[str, bytes]]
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
    service: Service, originals: Store[Original], ask: Ask, files: Files
) -> Work[Event | Reading]:
    settings, model = ask.settings(), service.name(ask.model)
    known = [document for text in ask.texts if (document := text.document(service))]
    if len(known) < len(ask.texts):
        yield {"type": "resend"}
        return
    conversation = service.conversation(model)
    known = [conversation.add(document) for document in known]
    conversation.choose(each for each, text in zip(known, ask.texts, strict=True) if text.asked)
    conversation.history = [_turn(each, known, conversation.texts) for each in ask.history]

    batch, unread = yield from _read(files, known)
    message, pasted = ask.message.strip(), ask.pasted and ask.pasted.strip()
    brought: tuple[Document, ...] = ()
    if batch:  # a text in the message is kept too, but the files are what is asked
        divide = service.bots[model].router.divide
        message, beside = divide(message, pasted, True) if message else ("", "")
        brought = conversation.add_all([beside] if beside else [])
        brought += conversation.add_all(Document(file.text, name) for name, file in batch.items())
        pasted = ""
    before = conversation.texts
    if message:
        reply = conversation.send(message, pasted=pasted, **settings)
    else:
        reply = conversation.summarize(**settings)
    said, texts = conversation.history[-1].message, conversation.texts
    brought = brought or (texts.asked if texts is not before else ())
    with reply:
        yield None  # a visitor who has stopped would not learn the keys, to have the files dropped
        kept = {
            name: {"file": file.number, **file.original.kept_in(originals)}
            for name, file in batch.items()
            if file.original
        }
        listed = [
            {
                "known": known.index(document) if document in known else None,
                "text": None if document in known else document.text,
                "name": document.name,
                "key": service.key(model, document),
                "original": kept.get(document.name or ""),
                "start": start,
                "asked": document in texts.asked,
                "brought": document in brought,
            }
            for document, start in texts.starts.items()
        ]
        yield {"type": "start", "said": said, "texts": listed}
        yield from _reply(reply, conversation, unread)


def reopened(originals: Store[Original], name: str, data: bytes) -> Work[Event | Reading]:
    """A file that is sent again for Original. By its text the browser sees if it is the same."""
    text, original = yield from read_file(data, name)
    yield {"type": "end", "text": text, "original": original and original.kept_in(originals)}


class _Brought(NamedTuple):
    number: int  # among the message's files
    text: str
    original: Original | None


def _read(
    files: Files, known: Iterable[Document]
) -> Generator[Event | Reading | None, None, tuple[dict[str, _Brought], list[str]]]:
    """The files by their names in the chat, and why the others could not be read."""
    taken = {each.name: each.text for each in known}
    batch, unread = {}, []
    for number, (name, data) in enumerate(files):
        yield {"type": "file", "name": name}
        try:
            text, original = yield from read_file(data, name)
        except GistbotError as error:
            unread.append(str(error))
            continue
        name = next(each for each in _names(name) if taken.setdefault(each, text) == text)
        batch[name] = _Brought(number, text, original)
    if unread and not batch:
        raise TextError(" ".join(unread))
    return batch, unread


def _names(name: str) -> Iterator[str]:
    """For files of one name that differ: "a.pdf", "a (2).pdf" and so on."""
    suffix = PurePosixPath(name).suffix
    yield name
    yield from (f"{name.removesuffix(suffix)} ({number}){suffix}" for number in count(2))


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
        if reply.kind == "chat":
            event = words.add(token, conversation.history[-1].message, token.message_offsets)
        else:
            event = words.add(token, texts.text, token.offsets)
        if token.quoted:
            event["quotes"] = token.source
        if reply.kind != "chat" and token.source and reply.span:
            event["answers"] = _overlap(token.source, reply.span[:2])
        yield {"type": "token", "kind": reply.kind, "progress": reply.progress, **event}
    evidence = reply.evidence and reply.evidence[:2]
    cited = [each[:2] for each in reply.citations] or ([evidence] if evidence else [])
    close = (each[:2] for each in reply.passages)
    others = [span for span in close if not any(_overlap(span, each) for each in cited)]
    yield {
        "type": "end",
        "kind": reply.kind,
        "reason": reply.finish_reason,
        "evidence": evidence,
        "span": reply.span and reply.span._asdict(),
        "cells": reply.cells,
        "citations": [_citation(texts, span) for span in cited],
        "passages": [_citation(texts, span) for span in others],
    }


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


class _Words:
    """Tokens as parts of the reply's words, with their attention summed over the source's words."""

    def __init__(self) -> None:
        self._last, self._offsets = "", np.empty(0)

    def add(self, token: Token, source: str, offsets: np.ndarray) -> Event:
        goes_on = joins(self._last, token.text)
        self._last = (self._last if goes_on else "") + token.text.lstrip()
        event = {"text": token.text, "joins": goes_on, "copied": round(token.copied, 3)}
        if not len(offsets) or (token.quoted and len(offsets) == 1):  # the model did not read it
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
    if len(words) > LONGEST_CITED:
        words = words[:LONGEST_CITED].rsplit(" ", 1)[0] + " …"
    place = texts.passage(document, (start, end)).place(name=False)
    return {"start": span[0], "end": span[1], "text": words, "place": place}
