"""The three honest outcomes of a question: an answer, the closest passage, or nothing."""

from collections.abc import Sequence
from dataclasses import replace

from bot.answering.citing import cite, quoted, set_span
from bot.answering.findings import Finding, Quote, find
from bot.answering.index import index_of
from bot.answering.passages import labelled
from bot.answering.question import Question
from bot.answering.ranker.scoring import Ranker
from bot.answering.search import Search
from bot.answering.span import Reading
from bot.answering.tables.asking import Outcome, ask_tables
from bot.answering.trust import Signs
from bot.documents.document import Document
from bot.documents.excerpt import Excerpt
from bot.documents.quotations import labelled_row
from bot.documents.terms import sentence_terms
from bot.documents.texts import Texts
from bot.english.figures import figures
from bot.english.terms import negates, terms
from bot.english.words import WORD
from bot.generation.quoting import quote, say
from bot.generation.request import Request
from bot.reply import PULSE, Tokens

NO_ANSWER = "The text doesn't say."
NOT_SURE = "I'm not sure. This is the closest passage:"
NOT_SURE_OF_ROWS = "I'm not sure. These are the closest rows:"
CERTAIN = 0.85  # the probability from which a few words may come alone
UNKNOWN = 0.7  # of a question's words, from which a text does not name what it asks about


def answer(request: Request, texts: Texts, question: Question, ranker: Ranker | None) -> Tokens:
    findings: list[tuple[Search, Finding]] = []
    unanswered: Outcome | None = None
    for documents in in_turn(request, texts, question):
        for document in documents:
            yield PULSE
            document.tables  # noqa: B018 - so that a long text can be stopped between its steps
        request.status.notes += texts.notes(documents)
        if outcome := ask_tables(request.writer, documents, question):
            if outcome.report:
                yield from _computed(request, texts, outcome)
                return
            unanswered = unanswered or outcome
            continue
        for document in documents:
            yield PULSE
            index_of(document)
        if documents := [each for each in documents if index_of(each).passages]:
            if sides := _sides(request, documents, question, ranker):
                yield from quoted(request, texts, sides)
                return
            search = Search(request.writer, documents, question, ranker)
            findings.append((search, finding := find(request, search)))
            if is_sure(search, finding):
                yield from _stated(request, texts, search, finding)
                return
    if unanswered:
        yield from _closest_rows(request, texts, unanswered)
    elif findings:
        yield from _closest(request, texts, *max(findings, key=lambda each: each[1].right))
    else:
        yield from say(NO_ANSWER)


def _sides(
    request: Request, documents: list[Document], question: Question, ranker: Ranker | None
) -> list[Quote]:
    """What the texts say of each thing that is compared. Nothing, unless they name both."""
    quotes: list[Quote] = []
    for side in question.sides:
        finding = find(request, Search(request.writer, documents, Question.of(side), ranker))
        found = finding.quotes[0]
        if not set(terms(side)) <= set(terms(labelled(found.document, found.sentences, True).text)):
            return []
        said = [i for each in quotes if each.document is found.document for i in each.sentences]
        if new := [i for i in found.sentences if i not in said]:
            quotes.append(replace(found, sentences=new))
    return quotes


def in_turn(request: Request, texts: Texts, question: Question) -> list[list[Document]]:
    """The texts that a question goes to first, and then the others. A follow-up stays put."""
    first = texts.asked
    if question.follows and question.place and question.place[0] not in first:
        first = (question.place[0],)
    groups = first, [each for each in texts.documents if each not in first]
    readable = ([d for d in group if not request.writer.notice(d)] for group in groups)
    return list(filter(None, readable))


def is_sure(search: Search, finding: Finding) -> bool:
    least = search.trust.weights["least"]["sure"]
    return finding.right >= least and not _is_guess(search.question, finding.signs)


def _is_guess(question: Question, signs: Signs) -> bool:
    """Where the text has no word for what is asked, its one amount would pass for any amount."""
    is_unnamed = not signs["matched"] and _lacks_subject(question, signs)
    return bool(is_unnamed and (signs["wants figure"] or signs["unrelated"]))


def _lacks_subject(question: Question, signs: Signs) -> bool:
    return signs["unknown words"] > UNKNOWN and not question.follows


def _stated(request: Request, texts: Texts, search: Search, finding: Finding) -> Tokens:
    reading, (first, *_) = finding.reading, finding.quotes
    cite(request, texts, finding.passages)
    tokens = quoted(request, texts, finding.quotes, reading)
    if (span := reading.place) and not first.is_whole:
        set_span(request, texts, first.document, span)
        if _stands_alone(search, finding, reading):
            tokens = texts.shifted(first.document, reading.quote(reading.answer))
    yield from tokens


def _stands_alone(search: Search, finding: Finding, reading: Reading) -> bool:
    """Whether the few words are a name or a figure that nothing in the text competes with."""
    (first, *others), question, said = finding.quotes, search.question, reading.answer.text
    document, at = first.document, first.sentences[0]
    sentence = document.sentences[at]
    if others or first.sentences[1:] or document.owners[at].speaker or question.follows:
        return False
    if min(finding.right, finding.sentences[0].score) < CERTAIN or reading.sure < 0.5:
        return False
    if negates(sentence) or not set(question.subjects) <= set(terms(sentence)):
        return False
    if question.wants == "person":
        rest = WORD.findall(sentence.replace(said, ""))[1:]
        names = [word for word in rest if word[0].isupper() and not figures(word)]
        has_rival = not set(terms(" ".join(names))) <= set(question.terms) or not said.istitle()
    else:
        has_rival = question.wants not in ("day", "amount") or figures(sentence) != figures(said)
        has_rival |= not figures(said) or not sentence.rstrip(".").endswith(said)
    subject, named = set(question.subjects), set(terms(said))
    alike = (own for own in map(set, sentence_terms(document)) if subject <= own)
    return not has_rival and all(not named.isdisjoint(own) for own in alike)


def _closest(request: Request, texts: Texts, search: Search, finding: Finding) -> Tokens:
    cite(request, texts, finding.passages)
    if is_unrelated(search, finding):
        yield from say(NO_ANSWER)
        return
    request.status.kind, best = "closest", finding.passages[0]
    tokens = quoted(request, texts, [Quote(best.document, list(best.sentences))], gap="\n")
    yield from say(NOT_SURE)
    yield from tokens


def is_unrelated(search: Search, finding: Finding) -> bool:
    """Whether it is safe to say that the text has no answer: it lacks what is asked about."""
    signs, question = finding.signs, search.question
    names_enough = len(question.subjects) > 1 or signs["unknown name"]
    is_far = finding.right < search.trust.weights["least"]["near"]
    return bool(is_far and names_enough and _lacks_subject(question, signs))


def _computed(request: Request, texts: Texts, outcome: Outcome) -> Tokens:
    assert outcome.report
    document, report, status = outcome.document, outcome.report, request.status
    _cite_rows(request, texts, outcome, report.rows[:3].tolist() or [0])
    shift = texts.starts[document]
    status.cells = [(start + shift, end + shift) for start, end in report.cells]
    status.notes += report.notes
    if report.span:
        set_span(request, texts, document, report.span)
    return texts.shifted(document, quote(report.words, document.text))


def _closest_rows(request: Request, texts: Texts, outcome: Outcome) -> Tokens:
    if outcome.is_absent:
        yield from say(NO_ANSWER)
        return
    request.status.kind, document = "closest", outcome.document
    _cite_rows(request, texts, outcome, outcome.closest)
    rows = (
        labelled_row(document, outcome.table.rows[row], outcome.columns) for row in outcome.closest
    )
    yield from say(NOT_SURE_OF_ROWS)
    words = Excerpt.join(part for row in rows for part in ("\n- ", row))
    yield from texts.shifted(document, quote(words, document.text))


def _cite_rows(request: Request, texts: Texts, outcome: Outcome, rows: Sequence[int]) -> None:
    blocks = (outcome.table.rows[row] for row in rows)
    status = request.status
    status.passages = [texts.passage(outcome.document, (b.start, b.end)) for b in blocks]
    status.rest_on(status.passages[0])
