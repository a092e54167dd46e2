"""From the best passages to the sentences that answer, and the chance that they do."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bot.answering.index import index_of
from bot.answering.passages import spelled_out, widened
from bot.answering.search import Candidate, Search
from bot.answering.span import Reading, read_span
from bot.answering.structure import whole_part, with_context
from bot.answering.trust import Signs
from bot.documents.document import Document
from bot.documents.terms import unlabelled
from bot.english.figures import figures
from bot.english.terms import negates, terms
from bot.generation.request import Request
from bot.understanding.acts import act_of
from bot.understanding.revisions import revisions

READ = 3  # passages, whose sentences are weighed and which the GRU reads together
WEIGHED = 10  # sentences
ALONE, ENOUGH = 0.9, 0.97  # of the probability: that one sentence needs, and that several do
WORTH, WORTH_APART = 0.02, 0.06  # the least probability of one more, beside the first or elsewhere
WORDS = 85  # in an answer, unless its first sentence with what that needs has more
RIVAL = 2.5  # the ranker's margin within which another text's like sentence is given too
PARAGRAPH, SHORT = 4, 12  # passages
UNRELATED = -10.5  # the ranker's scores bunch here, for all that has nothing to do with a question
FIGURES = {"day": {"day", "time", "number"}, "amount": {"money", "number"}}


@dataclass(frozen=True)
class Quote:
    document: Document
    sentences: list[int]  # in the order in which they are given
    is_cut: bool = False  # whether a list or a section goes on after them
    is_whole: bool = False  # a list or a section, in which no few words are the answer
    changed: frozenset[int] = frozenset()  # those that a later one of them changes


@dataclass(frozen=True)
class Finding:
    passages: list[Candidate]  # the best first
    sentences: list[Candidate]  # the same, each with its probability as its score
    quotes: list[Quote]
    reading: Reading  # the surest whose words lie in the first quote, and are not changed later
    signs: Signs
    right: float  # the probability that the quotes answer the question


def find(request: Request, search: Search) -> Finding:
    passages = search.rank()
    taken: dict[Document, set[int]] = defaultdict(set)
    for each in passages[:READ]:
        taken[each.document].update(each.sentences)
    for each in passages[:READ]:
        each.sentences = widened(each.document, each.sentences, taken[each.document])
        taken[each.document].update(each.sentences)
    first = passages[0].document
    read = [search.unsaid(each) for each in passages[:READ] if each.document is first]
    reading = _read(request, search, first, read)
    sentences = _weighed(search, passages[:READ], reading)
    quotes = _quotes(search, sentences)
    document, (quote, *_) = sentences[0].document, quotes
    current = [i for i in quote.sentences if i not in quote.changed] or quote.sentences
    is_same = document is first and {i for each in read for i in each} == set(current)
    close = reading if is_same else _read(request, search, document, [current])
    signs = _signs(search, passages, sentences, quotes, (reading, close))
    best = next(p for p in passages if (p.document, p.number) == (document, sentences[0].number))
    passages = [best, *(each for each in passages if each is not best)]
    right = search.trust.probability("right", signs)
    place = reading.place if document is first else None
    if place and reading.sure > close.sure and set(document.sentences_at(place)) <= set(current):
        close = reading
    return Finding(passages, sentences, quotes, close, signs, right)


def _read(
    request: Request, search: Search, document: Document, passages: Sequence[Sequence[int]]
) -> Reading:
    """As many as fit in a window, in the text's order."""
    writer, question = request.writer, search.question
    asked = question.text if question.terms else f"{question.text.rstrip('?')}: {question.topic}"
    asked = writer.tokenizer.decode(writer.tokenizer.ids(asked.rstrip(": "))[: writer.room // 4])
    room = writer.room - len(writer.tokenizer.ids(asked))
    for count in range(len(passages), 0, -1):
        context = spelled_out(document, sorted({i for each in passages[:count] for i in each}))
        if len(writer.tokenizer.ids(context.text)) <= room:
            break
    # A fact is never drawn by lot, whatever temperature a chat front end sends.
    plain = request.plain(request.decoding.beams)
    return read_span(plain, document, writer.clipped(context, room), asked)


def _weighed(search: Search, passages: list[Candidate], reading: Reading) -> list[Candidate]:
    found = [
        Candidate(each.document, each.number, range(i, i + 1), dict(each.signs), each.score)
        for each in passages
        for i in search.unsaid(each)
    ]
    for each in found:
        each.signs |= _sentence_signs(search, each, reading)
        each.score += 4 * (each.signs["own coverage"] + each.signs["pull"])
    found = sorted(found, key=lambda each: -each.score)[:WEIGHED]
    if search.ranker:
        search.judge(found, "own ranker")
    for each in found:
        each.signs |= _act_signs(search, each)
        each.signs["unrelated"] = each.signs.get("own ranker", 0) < UNRELATED
    odds = np.array([search.trust.score("sentence", each.signs) for each in found])
    odds = np.exp(odds - odds.max())
    for each, share in zip(found, (odds / odds.sum()).tolist(), strict=True):
        each.score = share
    return sorted(found, key=lambda each: -each.score)


def _sentence_signs(search: Search, each: Candidate, reading: Reading) -> Signs:
    document, at, question = each.document, each.sentences.start, search.question
    index, text, block = index_of(document), unlabelled(document, at), document.owners[at]
    own = [*index.terms[at], *terms(block.speaker.text if block.speaker else "")]
    pull = reading.pull(each.span) if document is reading.document else 0
    kinds = {kind for kind, _ in figures(text) - figures(question.text)}
    return {
        "passage": each.score,
        "own coverage": search.coverage(document, own),
        "coverage before": search.coverage(document, index.terms[at - 1] if at else ()),
        "topic coverage": search.rarity.coverage(search.topic[document], own),
        "own field": search.field(document, at),
        "pull": pull,
        "own size": math.log(1 + len(index.terms[at])),
        "news": bool(set(index.terms[at]) - set(question.terms)) or negates(text),
        "opens": at == index.passages[each.number].start,
        "asks": text.rstrip("\"”'’ ").endswith("?"),
        "figure": not kinds.isdisjoint(FIGURES.get(question.wants, ())),
        "any figure": bool(kinds) and question.wants in ("", "thing"),
        "said": at in search.said(document),
        "after said": at - 1 in search.said(document),
    }


def _act_signs(search: Search, each: Candidate) -> Signs:
    """They tell only where people talk, or in a short text such as a letter or a notice."""
    document, at = each.document, each.sentences.start
    names = ("settles", "tentative", "small", "changes", "answers")
    if not document.owners[at].speaker and len(index_of(document).passages) > SHORT:
        return dict.fromkeys(names, 0)
    act, follows_question = act_of(document, at), at and document.sentences[at - 1].endswith("?")
    odds = act.odds
    found = (
        odds["decision"] + odds["task"],
        odds["proposal"] + odds["question"] + odds["request"],
        odds["small"] + odds["yes"],
        act.changes,
        each.signs["coverage before"] * (1 if follows_question else act.replies),
    )
    return dict(zip(names, found, strict=True))


def _quotes(search: Search, sentences: list[Candidate]) -> list[Quote]:
    """As few sentences as hold most of the probability, each with what it needs to be true."""
    best = sentences[0]
    if whole := whole_part(search, best):
        return [Quote(best.document, *whole, is_whole=True)]
    chosen: dict[Document, list[int]] = {
        best.document: with_context(best.document, best.sentences.start)
    }
    rivals = list(_rivals(search, sentences))
    for each in rivals:
        chosen.setdefault(each.document, with_context(each.document, each.sentences.start))
    if not rivals and best.document.owners[best.sentences.start].kind != "header":
        own = [each for each in sentences if each.document is best.document]
        chosen[best.document] = _extended(chosen[best.document], own)
    return [_in_order(*each) for each in chosen.items()]


def _extended(kept: list[int], sentences: list[Candidate]) -> list[int]:
    """With other likely sentences of the same text, while there is doubt and room."""
    if sentences[0].score >= ALONE:
        return kept
    text = sentences[0].document.sentences
    for each in sentences[1:]:
        if sum(s.score for s in sentences if s.sentences.start in kept) >= ENOUGH:
            break
        at = each.sentences.start
        worth = WORTH if at - 1 in kept or at + 1 in kept else WORTH_APART
        more = [i for i in with_context(each.document, at) if i not in kept]
        repeats = at not in kept and text[at] in (text[i] for i in kept)  # as overlapping chunks do
        if each.score >= worth and not repeats and text.words(*kept, *more) <= WORDS:
            kept = kept + more
    return kept


def _in_order(document: Document, sentences: list[int]) -> Quote:
    changed = frozenset(
        i for i in sentences if not set(revisions(document, i)).isdisjoint(sentences)
    )
    in_time = sorted(sentences, key=lambda i: (document.owners[i].turn, i))
    return Quote(document, in_time, changed=changed)


def _rivals(search: Search, sentences: list[Candidate]) -> Iterator[Candidate]:
    """Sentences of other texts that answer as well, and otherwise."""
    best, sign = sentences[0], "own ranker" if search.ranker else "own coverage"
    mine = set(index_of(best.document).terms[best.sentences.start])
    for each in (each for each in sentences if each.document is not best.document):
        theirs = set(index_of(each.document).terms[each.sentences.start])
        is_close = each.signs[sign] >= best.signs[sign] - (RIVAL if search.ranker else 0.1)
        is_alike = 2 * len(mine & theirs) >= min(len(mine), len(theirs)) - 1
        if is_close and is_alike and mine != theirs:
            yield each


def _signs(
    search: Search,
    passages: list[Candidate],
    sentences: list[Candidate],
    quotes: list[Quote],
    readings: tuple[Reading, Reading],
) -> Signs:
    """Of the whole answer, with those of its best sentence."""
    question, best, scores = search.question, sentences[0], [each.score for each in passages]
    index, alike = index_of(best.document), search.alike[best.document]
    quoted = {(each.document, i) for each in quotes for i in each.sentences}
    held = [each for each in sentences if (each.document, each.sentences.start) in quoted]
    words = spelled_out(best.document, quotes[0].sentences).text
    own = {*terms(words), *index.labels[best.number], *index.subject}
    subjects = question.subjects
    known = [max((n for o, n in alike[s].items() if o in index), default=0) for s in subjects]
    matched = math.log(1 + len(own.intersection(subjects)))
    unmatched = [s for s in subjects if s not in own]
    lead = best.signs.get("ranker", 0) - np.mean([each.signs.get("ranker", 0) for each in passages])
    return best.signs | {
        "passage share": 1 / sum(math.exp(score - scores[0]) for score in scores),
        "found in passages": readings[0].found,
        "found in quote": readings[1].found,
        "quoted pull": sum(each.signs["pull"] for each in held),
        "elsewhere": sum(s in index for s in unmatched) / max(len(subjects), 1),
        "matched": matched,
        "lead in long": lead * (search.rarity.passages > SHORT),
        "matched in paragraph": matched * (search.rarity.passages <= PARAGRAPH),
        "sure": math.log(readings[1].sure + 1e-3),
        "unknown words": 1 - float(np.mean(known or [1])),
        "unknown name": any(stem not in index for stem in question.names),
        "commonest word": min(map(search.rarity, subjects or [""])),
        "wants reason": question.wants in ("reason", "whether"),
        "wants figure": question.wants in FIGURES,
        "passages": math.log(search.rarity.passages),
    }
