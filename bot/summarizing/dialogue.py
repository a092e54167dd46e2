"""A conversation needs the model's own words. They are checked, and give way to quoted turns."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from bot.documents.document import Document
from bot.documents.excerpt import Excerpt
from bot.english.sentences import split
from bot.english.terms import words_of
from bot.generation.quoting import quote
from bot.generation.request import Request
from bot.reply import Token
from bot.summarizing.plan import Part
from bot.summarizing.speakers import Talk
from bot.summarizing.statements import POINTING, Statement
from tokenizer import Tokenizer

RETOLD = "I retell a conversation in my own words, and often mix up who did what. Check the turns."
SEARCHES = 3
LEAST_KEPT = 0.3  # of a summary, once its faulty sentences are left out


def retell(request: Request, document: Document, part: Part) -> Iterator[list[Token]]:
    """The sentences of the likeliest beam that the turns bear out, or as many as they do."""
    writer, turns = request.writer, list(_turns(document, part.read))
    window = writer.window("summary", Excerpt.join([p for turn in turns for p in ("\n", turn)][1:]))
    least = min(part.words, len(window.ids) // 8)
    rules = replace(writer.free_rules(), min_pieces=least + 1)
    talk = Talk([turn.text.partition(": ")[::2] for turn in turns])
    best: list[list[Token]] = []
    most = part.sentences or max(round(part.words / 13), 1)  # it invents more the longer it goes on
    for _ in range(SEARCHES):
        beams = request.with_beams().finished(window, rules)
        for steps in beams:
            written = _sentences(list(window.tokens(steps)))[:most]
            sound = written if request.decoding.free else list(_sound(written, talk))
            if sound and len(sound) == len(written):
                request.status.notes.append(RETOLD)
                yield from sound
                return
            if sum(map(len, sound)) > max(sum(map(len, best)), LEAST_KEPT * sum(map(len, written))):
                best = sound
        if beams:
            pieces = [step.piece for step in beams[0]]
            rules = replace(
                rules, dead_ends=(*rules.dead_ends, _to_fault(pieces, writer.tokenizer, talk))
            )
    request.status.notes += [RETOLD] * bool(best)
    yield from (best or list(_quoted(document, part)))[: part.sentences]


def _to_fault(pieces: list[int], tokenizer: Tokenizer, talk: Talk) -> tuple[int, ...]:
    """A beam's pieces as far as its first fault, which the next search must go round."""
    text = tokenizer.decode(pieces)
    faults = ((start, talk.fault(text[start:end])) for start, end in split(text))
    place = next((start + at for start, at in faults if at is not None), 0)
    ends = range(1, len(pieces))
    return tuple(
        pieces[: 1 + bisect(ends, place, key=lambda end: len(tokenizer.decode(pieces[:end])))]
    )


def _turns(document: Document, read: list[Statement]) -> Iterator[Excerpt]:
    """These sentences, each run of them behind its speaker's name."""
    for block, run in groupby(read, lambda each: each.block):
        words = document.sentences.join([each.index for each in run])
        if block.label and words.origin[0] != block.label.start:
            words = Excerpt.join([document.speaker(block), words])
        yield words


def _sentences(tokens: list[Token]) -> list[list[Token]]:
    starts = [start for start, _ in split("".join(token.text for token in tokens))][1:]
    sentences: list[list[Token]] = [[]]
    at = 0
    for token in tokens:
        at += len(token.text)
        if starts and at > starts[0]:
            sentences.append([])
            starts.pop(0)
        sentences[-1].append(token if sentences[-1] else replace(token, text=token.text.lstrip()))
    return [sentence for sentence in sentences if sentence]


def _sound(sentences: list[list[Token]], talk: Talk) -> Iterator[list[Token]]:
    """A sentence that starts with "He" stands or falls with the one before it."""
    kept = True
    for sentence in sentences:
        text = "".join(token.text for token in sentence)
        leans = not POINTING.isdisjoint(words_of(text)[:1])
        if kept := (kept or not leans) and talk.fault(text) is None:
            yield sentence


def _quoted(document: Document, part: Part) -> Iterator[list[Token]]:
    chosen: dict[Statement, None] = {}
    for each in sorted(part.offered, key=part.offered.__getitem__, reverse=True) or part.read:
        if sum(len(link.words) for link in chosen) < max(0.7 * part.words, 1):
            chosen |= dict.fromkeys(each.chain)
    for turn in _turns(document, sorted(chosen, key=lambda each: each.index)):
        yield list(quote(turn, document.text))
