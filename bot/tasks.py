"""What a loaded model can be asked. Which rules serve each task is decided here, once."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice

from bot.answering import answers
from bot.answering import tuned as tuned_answers
from bot.answering.question import Question
from bot.answering.ranker.fetching import RankerSource
from bot.answering.ranker.scoring import Ranker
from bot.answering.suggestions import suggestions
from bot.documents.document import Document
from bot.documents.excerpt import encodable
from bot.documents.names import texts_named
from bot.documents.texts import Texts
from bot.errors import SettingError, TextError
from bot.generation.decoding import Decoding
from bot.generation.prompt import HISTORY, TUNED_HISTORY
from bot.generation.quoting import led_by, say
from bot.generation.request import Request
from bot.generation.writer import Writer
from bot.reading.limits import check_size
from bot.reply import PULSE, Kind, Tokens
from bot.summarizing import headline, minutes, summary, tuned
from bot.summarizing.brief import STYLES, Brief
from bot.summarizing.overview import overview
from bot.summarizing.scope import has_section, lacking, scope

FEW_TEXTS = 2  # each get their own summary, and more one overview

Summarizer = Callable[..., Tokens]
SUMMARIZERS: dict[str, Summarizer] = {
    "prose": summary.summarize,
    "points": summary.summarize,
    "headline": headline.headline,
}


def checked_message(message: str) -> str:
    if not isinstance(message, str) or not check_size(message).strip():
        raise TextError("The message is empty. Paste a text or ask a question.")
    return encodable(message.strip())


class Tasks:
    """The shipped model gets rules around it. A task that a user trained is served as trained."""

    def __init__(self, writer: Writer, ranker: str | os.PathLike[str] | None = None) -> None:
        self.writer, known, trained = writer, writer.skills.tasks, writer.skills.tuned
        self._summarizers = {
            style: tuned.summarize if STYLES[style].task in trained else summarizer
            for style, summarizer in SUMMARIZERS.items()
        }
        self.answers_by_rule = "answer" in known and "answer" not in trained
        self._answer = answers.answer if self.answers_by_rule else tuned_answers.answer
        # The styles that it has, those that a user trained it for first.
        has = [style for style in STYLES if STYLES[style].task in known]
        self.styles = sorted(has, key=lambda style: STYLES[style].task not in trained)
        self.reads = bool(set(known) - {"chat"}) and trained != ("chat",)
        self.is_general = not trained
        self.routes = "chat" in known and "chat" not in trained  # tuning on chats undoes that
        self.history = TUNED_HISTORY if "chat" in trained else HISTORY
        self.only_asks = known == ("ask",)
        self._suggests = {"ask", "answer"} <= set(known) and writer.config.attends
        english = writer.skills.language == "en"  # as the ranker is
        self.ranker = RankerSource(ranker, writer.engine.threads) if english else None

    def request(self, decoding: Decoding | None = None) -> Request:
        return Request(self.writer, decoding or Decoding())

    def document(self, text: str | Document, name: str | None = None) -> Document:
        if isinstance(text, Document):
            return text if name in (None, text.name) else replace(text, name=name)
        document = Document(text, name)
        check_size(text)
        return document

    def summary(self, request: Request, texts: Texts, brief: Brief) -> Tokens:
        """Of the texts that are asked. A topic that they lack is looked for in the others."""
        self.begin(request, *STYLES[brief.style])
        documents, notice = list(texts.asked), self.writer.notice
        if brief.about:
            named = texts_named(texts.documents, brief.about)
            if named and not any(has_section(each, brief.about) for each in named):
                documents, brief = named, replace(brief, about=None)
        if all(map(notice, documents)):
            return request.notice(notice(documents[0]) or "")
        if about := brief.about:
            groups = (
                [d for d in g if not notice(d) and scope(d, about)]
                for g in (documents, texts.others)
            )
            if not (documents := next(filter(None, groups), [])):
                request.status.notes += texts.notes(texts.documents)
                return request.notice(lacking(texts.asked[-1], about))
        is_many = len(documents) > FEW_TEXTS or (len(documents) > 1 and brief.words)
        if is_many and self.is_general and not about and not request.decoding.free:
            return overview(request, texts, documents, brief)
        return self._each(
            request, texts, documents, partial(self._summarizers[brief.style], brief=brief)
        )

    def minutes(self, request: Request, texts: Texts, details: dict[str, str]) -> Tokens:
        """The decisions, tasks and open questions of each text that is asked."""
        wanted = [part for part in minutes.PARTS if part in details] or list(minutes.PARTS)
        listed = partial(minutes.listed, texts=texts, parts=wanted, speaker=details.get("speaker"))
        return self._each(request, texts, list(texts.asked), listed)

    def _each(
        self,
        request: Request,
        texts: Texts,
        documents: list[Document],
        write: Callable[[Request, Document], Tokens],
    ) -> Tokens:
        """One text after another, each under its name unless it is the only one asked."""
        for number, document in enumerate(documents):
            request.status.stretch, request.status.progress = (number, len(documents)), 0
            if is_named := len(documents) > 1 or document not in texts.asked:
                yield from say("\n\n" * bool(number) + f"{texts.name_of(document)}:")
            notice, noted = self.writer.notice(document), False
            tokens = say(notice) if notice else write(request, document)
            for token in led_by("\n" if is_named else "", texts.shifted(document, tokens)):
                if token is not PULSE and not noted:  # it is parsed by now
                    request.status.notes += texts.notes([document])
                    noted = True
                yield token

    def answer(self, request: Request, texts: Texts, question: Question) -> Tokens:
        self.begin(request, "answer", "answer")
        if len(self.writer.tokenizer.ids(question.text)) > self.writer.room // 4:
            raise TextError("That question is too long for this model. Ask it in one sentence.")
        if all(self.writer.notice(each) for each in texts.documents):
            return request.notice(self.writer.notice(texts.asked[0]) or "")

        def lazily() -> Tokens:
            unread = (each for each in texts.documents if self.writer.notice(each))
            request.status.notes += [
                f"{each.name or 'A text'}: {self.writer.notice(each)}" for each in unread
            ]
            yield from self._answer(request, texts, question, self._ranker(request))

        return lazily()

    def suggest(self, request: Request, document: Document, count: int) -> list[str]:
        if self.only_asks and not self.writer.notice(
            document
        ):  # it cannot check its question by answering it
            writer, raw = self.writer, self.writer.as_given(document)
            parts = tuned.windows(raw, "long", writer.room)[:count]
            windows = (writer.window("ask", raw.join(part)) for part in parts)
            return ["".join(t.text for t in request.write(w, writer.free_rules())) for w in windows]
        if self.writer.notice(document) or not self._suggests or not document.sentences:
            return []
        return list(islice(suggestions(request, document, self._ranker(request)), count))

    def questions(self, request: Request, document: Document) -> Tokens:
        found = self.suggest(request, document, 3)
        request.status.kind = "questions" if found else "notice"
        yield from say("\n".join(found) or "I have no good question about this text.")

    def begin(self, request: Request, task: str, kind: Kind) -> None:
        if task not in (known := self.writer.skills.tasks):
            raise SettingError(
                f"This model was not trained for the {task} task, only for: {', '.join(known)}."
            )
        request.status.kind = kind

    def _ranker(self, request: Request) -> Ranker | None:
        return self.ranker.get(request.status.notes) if self.ranker else None
