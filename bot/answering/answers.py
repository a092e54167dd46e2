"""The three honest outcomes of a question: an answer, the closest passage, or nothing."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain

from bot.answering.findings import Candidate, Finding
from bot.answering.gathering import gathered
from bot.answering.index import index_of
from bot.answering.numbered import numbered
from bot.answering.passages import spelled_out
from bot.answering.question import Question
from bot.answering.quotations import WORDS, laid_out, telling, whole_list
from bot.answering.ranker.scoring import Ranker
from bot.answering.search import Search
from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.documents.excerpt import Span
from bot.documents.texts import Texts
from bot.english.terms import negates, terms
from bot.generation.quoting import quote, say
from bot.generation.request import Request
from bot.reply import PULSE, Evidence, Token, Tokens

NO_ANSWER = "The text doesn't say."
NOT_SURE = "I'm not sure. This is the closest passage:"
NO_MORE = "The text says no more there."
GOES_ON = 'That part goes on. Say "tell me more" for what follows.'
OF_A_MAIL = terms("email message send write written date")
PASSAGES = 3
MOST_GATHERED = 25
LONGEST_PART = 120  # words


def answer(request: Request, texts: Texts, question: Question, ranker: Ranker | None) -> Tokens:
    findings: list[Finding] = []
    for documents in in_turn(request, texts, question):
        for document in documents:
            yield PULSE
            index_of(document)
        request.status.notes += texts.notes(documents)
        if places := [(d, i) for d in documents for i in gathered(d, question)]:
            yield from _gather(request, texts, places)
            return
        for document in documents:
            if sentences := numbered(document, question):
                yield from _quoted(request, texts, document, _opening(request, document, sentences))
                return
        findings.append(Search(request, question, ranker).find(documents))
        if is_sure(findings[-1], question):
            break
    if findings:
        yield from _outcome(request, texts, question, max(findings, key=lambda each: each.right))
    else:
        yield from say(NO_ANSWER)


def in_turn(request: Request, texts: Texts, question: Question) -> list[list[Document]]:
    """The texts that a question goes to first, and then the others. A follow-up stays put."""
    first = texts.asked
    if question.leans and question.place and question.place[0] not in first:
        first = (question.place[0],)
    groups = first, [each for each in texts.documents if each not in first]
    return [
        kept
        for group in groups
        if (kept := [d for d in group if not request.writer.notice(d) and d.sentences])
    ]


def is_sure(finding: Finding, question: Question) -> bool:
    # The date of a mail is not the date of what it tells of.
    document, at = finding.ranked[0].document, finding.evidence.start
    dated = question.wants_figure and document.owners[at].kind == "header"
    if dated and set(question.terms).isdisjoint(
        terms(spelled_out(document, [at]).text) + OF_A_MAIL
    ):
        return False
    return finding.right >= finding.trust.weights["least"]["sure"]


def is_short(finding: Finding, question: Question) -> bool:
    """Whether the GRU's span will do for an answer."""
    if not finding.signs["agrees"]:
        return False
    if question.wants_sentences:
        return _picks_an_option(finding, question)
    # "Litres" does not answer "How much?" where its sentence has the figure.
    around, said = finding.around, finding.reading.answer.text
    if question.wants_amount and any(map(str.isdigit, around)) and not any(map(str.isdigit, said)):
        return False
    return finding.exact >= finding.trust.weights["least"]["exact"] and not finding.signs["echoes"]


def _outcome(request: Request, texts: Texts, question: Question, finding: Finding) -> Tokens:
    best = finding.ranked[0]
    document = best.document
    cite(request, texts, finding.ranked)
    tokens: Iterable[Token]
    if finding.right < finding.trust.weights["least"]["near"]:
        yield from say(NO_ANSWER)
        return
    if not is_sure(finding, question):
        request.status.kind, sentences = "closest", best.sentences
        tokens = chain(say(NOT_SURE), quote(laid_out(document, sentences), document.text, "\n"))
    elif not (listed := whole_list(finding, question)) and is_short(finding, question):
        sentences, tokens = finding.evidence, finding.reading.tokens(document.text)
    else:
        sentences = listed or telling(finding, question)
        tokens = quote(laid_out(document, sentences), document.text)
    rest_on(request, texts, document, document.extent(sentences))
    yield from texts.shifted(document, (token for token in tokens))


def cite(request: Request, texts: Texts, ranked: Sequence[Candidate]) -> None:
    request.status.passages = [
        texts.passage(each.document, each.span) for each in ranked[:PASSAGES]
    ]


def rest_on(request: Request, texts: Texts, document: Document, span: Span) -> None:
    request.status.citations.append(passage := texts.passage(document, span))
    request.status.evidence = Evidence(*passage[:3])


def _picks_an_option(finding: Finding, question: Question) -> bool:
    """Whether the question offers a choice, as in "Is it red or blue?", and the span makes it."""
    before, _, after = question.text.partition(" or ")
    options = set(terms(after)) and {*terms(before)[-1:], *terms(after)}
    said = set(terms(finding.reading.answer.text))
    return bool(said) and said < options and not negates(finding.around)


def _gather(request: Request, texts: Texts, places: list[tuple[Document, int]]) -> Tokens:
    spans = [(document, document.extent(range(i, i + 1))) for document, i in places[:PASSAGES]]
    request.status.passages = [texts.passage(*each) for each in spans]
    rest_on(request, texts, *spans[0])
    for number, (document, i) in enumerate(places[:MOST_GATHERED]):
        words = quote(laid_out(document, [i]), document.text, "\n" * bool(number) + "- ")
        yield from texts.shifted(document, words)
        if where := texts.passage(document, document.extent(range(i, i + 1))).place(
            len(texts.documents) > 1, section=False
        ):
            yield from say(f" ({where})")
    if len(places) > MOST_GATHERED:
        yield from say(f"\nThese are the first {MOST_GATHERED} of {len(places):,}.")


def source_of(request: Request, texts: Texts, document: Document, span: Span) -> Tokens:
    """For "where does it say that?": the evidence of an earlier answer, and its place."""
    sentences = document.sentences_at(span)
    request.status.passages = [passage := texts.passage(document, span)]
    rest_on(request, texts, document, span)
    line = document.text.count("\n", 0, span[0]) + 1
    yield from say(f"It says so here ({passage.place() or f'line {line}'}):")
    yield from texts.shifted(document, quote(laid_out(document, sentences), document.text, "\n"))


def more_of(request: Request, texts: Texts, document: Document, span: Span, said: str) -> Tokens:
    """For "tell me more": an earlier answer's evidence if it was not shown, and what follows it."""
    first, last = (held := document.sentences_at(span))[0], held[-1]
    start = last + 1 if document.sentences[last][-30:].lower() in said.lower() else first
    sentences = list(_following(document, start, document.owners[last]))
    if not sentences:
        request.status.kind = "notice"
        yield from say(NO_MORE)
        return
    yield from _quoted(request, texts, document, sentences)


def _quoted(request: Request, texts: Texts, document: Document, sentences: Sequence[int]) -> Tokens:
    span = document.extent(range(sentences[0], sentences[-1] + 1))
    request.status.passages = [texts.passage(document, span)]
    rest_on(request, texts, document, span)
    return texts.shifted(document, quote(laid_out(document, sentences), document.text))


def _opening(request: Request, document: Document, sentences: range) -> range:
    """As much of a numbered part as one answer holds."""
    before = accumulate(map(document.sentences.words, sentences[:-1]), initial=0)
    shown = sentences[: sum(words < LONGEST_PART for words in before)]
    request.status.notes += [GOES_ON] * (shown != sentences)
    return shown


def _following(document: Document, start: int, block: Block) -> Iterator[int]:
    """About a passage's worth, within the same section."""
    words = 0
    for i in range(start, len(document.owners)):
        owner = document.owners[i]
        if (
            words >= WORDS
            or owner.is_heading
            or (owner.heading is not block.heading and not owner.furniture)
        ):
            return
        if not owner.furniture:
            words += document.sentences.words(i)
            yield i
