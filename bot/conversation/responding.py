"""Carry out what one message asks for."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from bot.answering import gathering
from bot.answering.answers import NO_ANSWER, NOT_SURE
from bot.answering.citing import quoted
from bot.answering.findings import Quote
from bot.answering.question import Question
from bot.answering.structure import section
from bot.conversation import messages
from bot.conversation.emergency import EMERGENCY
from bot.conversation.followups import last_reply, place_of, resolve
from bot.conversation.intent import QUESTIONS, Intent, understand
from bot.conversation.messages import Turn, recorded
from bot.conversation.routing import Router
from bot.conversation.talk import talk
from bot.conversation.wishes import last_summary, resized, wished
from bot.documents.names import speakers_of, texts_named
from bot.documents.texts import Texts
from bot.generation.quoting import led_by, say
from bot.generation.request import Request
from bot.reply import PULSE, Status, Token, Tokens
from bot.summarizing.brief import Brief
from bot.summarizing.scope import has_section
from bot.tasks import Tasks

NO_TEXT = "I only know what a text tells me. Paste one or give me a file, and ask again."
READY = "I have read the text. Ask me about it."
ONLY_CLOSEST = "No, I'm not sure. That was only the closest that I found, and may not answer you."
FOUND_NOTHING = "I found nothing on it, but I can miss an answer that has other words. Try those."
OF_A_SUMMARY = "A summary quotes the text, but I choose the sentences and can miss a main point."
MOST_HEADINGS = 100
_HELP = Path(__file__).with_name("help.txt").read_text("utf-8").splitlines()
HELP = dict(line.split(": ", 1) for line in _HELP)


@dataclass(frozen=True)
class Responder:
    """For one message."""

    tasks: Tasks
    router: Router
    request: Request
    texts: Texts
    history: Sequence[Turn]  # before this message
    brief: Brief  # the summary that the caller's settings ask for

    def respond(self, message: str, intent: Intent) -> Tokens:
        request, has_text = self.request, bool(self.texts.documents)
        if intent.kind == "emergency":
            is_both = "question" in intent.details and has_text
            return self._with_pointer(message) if is_both else request.notice(EMERGENCY)
        if intent.kind == "help":
            return request.notice(HELP[next(iter(intent.details), "use")])
        if intent.kind == "chat":
            self.tasks.begin(request, "chat", "chat")
            return talk(request, message, self.history, self.tasks.history)
        if not has_text:
            return request.notice(NO_TEXT)
        match intent.kind:
            case "read":
                return self._unasked()
            case "summary":
                return self._summary(intent, wished(intent, self.brief))
            case "retell":
                asked, free = last_summary(self.history), request.with_settings(free=True)
                return replace(self, request=free)._summary(asked, wished(asked, self.brief))
            case "shorter" | "longer":
                return self._resized(intent.kind == "longer")
            case "continue":
                return self._rest()
            case "sure" if not last_reply(self.history):
                return request.notice(READY)
            case "source" | "sure":
                return self._grounds(message)
            case "suggest":
                return self.tasks.questions(request, self.texts.asked[-1])
        self.tasks.begin(request, "answer", "answer")
        if self.tasks.routes and (questions := messages.questions(message))[1:]:
            return self._each(questions)
        return self.answer(message, intent)

    def answer(self, message: str, intent: Intent) -> Tokens:
        """A question of any kind. One that finds nothing of its kind is put to the search."""
        request, texts, details = self.request, self.texts, intent.details
        self.tasks.begin(request, "answer", "answer")
        match intent.kind:
            case "minutes" if sections := _sections_of_minutes(texts, details):
                return quoted(request, texts, sections)
            case "minutes" if not (name := details.get("speaker")) or any(
                name.lower().removesuffix("'s") in each.lower()
                for d in texts.asked
                for each in speakers_of(d)
            ):
                return self.tasks.minutes(request, texts, details)
            case "mentions" if places := gathering.mentions_of(texts, details["mentions"]):
                return gathering.mentions(request, texts, places)
            case "files" if texts.documents[1:] and (
                places := gathering.mentions_of(texts, details["files"])
            ):
                return gathering.files(request, texts, places, details["files"])
            case "part" if part := gathering.part_named(texts, details["part"]):
                return quoted(request, texts, [part])
            case "compare" if "and" in details:
                sides = details["compare"], details["and"]
                named = [d for side in sides for d in texts_named(texts.documents, side)]
                if len(set(named)) == 2:
                    return self.tasks.summary(
                        request, replace(texts, asked=tuple(named)), self.brief
                    )
                return self.tasks.answer(request, texts, replace(Question.of(message), sides=sides))
        return self.tasks.answer(request, texts, resolve(message, intent, self.history, texts))

    def _unasked(self) -> Tokens:
        """For a text that comes with no request."""
        if self.tasks.only_asks:
            return self.tasks.questions(self.request, self.texts.asked[-1])
        if not self.tasks.styles:
            return self.request.notice(READY)
        return self._summary(Intent("summary"), self.brief)

    def _summary(self, intent: Intent, brief: Brief) -> Tokens:
        texts, styles = self.texts, self.tasks.styles
        if styles and brief.style == "prose" and "prose" not in styles:
            brief = replace(brief, style=styles[0])
        if "all" in intent.details:
            texts = replace(texts, asked=texts.documents)
        elif name := intent.details.get("text"):
            if named := texts_named(texts.documents, name, loosely=True):
                texts = replace(texts, asked=tuple(named))
            elif not brief.about and any(has_section(each, name) for each in texts.asked):
                brief = replace(brief, about=name)
        return self.tasks.summary(self.request, texts, brief)

    def _resized(self, longer: bool) -> Tokens:
        """More of an answer is what follows it in the text."""
        given = [turn for turn in self.history if turn.intent.kind not in ("longer", "continue")]
        last, before = last_reply(self.history), last_reply(given)
        is_answer = last and before and before.intent.kind in QUESTIONS
        if longer and last and is_answer and (place := place_of(last, self.texts)):
            self.tasks.begin(self.request, "answer", "answer")
            return gathering.more_of(self.request, self.texts, *place, last.reply)
        asked = last_summary(self.history)
        words = len(last.reply.split()) if last and last.intent.kind not in QUESTIONS else 0
        return self._summary(asked, resized(wished(asked, self.brief), longer, words))

    def _rest(self) -> Tokens:
        """The last reply is made again, less what was shown of it. If that was all, more of it."""
        history, shown = list(self.history), ""
        while history and history[-1].intent.kind == "continue":
            shown = history.pop().reply + shown
        if history and (turn := history.pop()).intent.kind != "chat":
            again = replace(self, history=history).respond(turn.message, turn.intent)
            if (yield from _after("".join((turn.reply + shown).split()), again)):
                return
        self.request.status.clear()
        yield from self._resized(longer=True)

    def _grounds(self, message: str) -> Tokens:
        """For "where does it say that?" and "are you sure?"."""
        request, turn = self.request, last_reply(self.history)
        if not turn:
            return self.answer(message, Intent("question"))
        if turn.reply.startswith(NOT_SURE.partition(".")[0]):
            return request.notice(ONLY_CLOSEST)
        if turn.reply == NO_ANSWER:
            return request.notice(FOUND_NOTHING)
        if not (place := place_of(turn, self.texts)) or not (
            turn.place or turn.intent.kind in QUESTIONS
        ):
            return request.notice(OF_A_SUMMARY)
        self.tasks.begin(request, "answer", "answer")
        return gathering.source_of(request, self.texts, *place)

    def _with_pointer(self, message: str) -> Tokens:
        """Where it could be an emergency or a question, both. The pointer comes first."""
        with closing(self.answer(message, Intent("question"))) as tokens:
            first = next(token for token in tokens if token is not PULSE)
            yield from say(EMERGENCY)
            yield replace(first, text=f"\n\n{first.text}")
            yield from tokens

    def _each(self, questions: Sequence[str]) -> Tokens:
        """Each question, and under it its answer with its own citation."""
        whole, history, kinds = self.request.status, list(self.history), set()
        for number, question in enumerate(self.request.in_turn(questions)):
            own = Status("answer", notes=whole.notes, usage=whole.usage)
            asking = replace(self, request=replace(self.request, status=own), history=history)
            tokens = asking.answer(question, self.router.question(question))
            yield from say("\n\n" * bool(number) + question)
            yield from recorded(turn := Turn(question), own, led_by("\n", tokens))
            history = [*history, turn]
            for passage in own.citations:
                whole.rest_on(passage)
            whole.span = whole.span or (own.span if own.evidence == whole.evidence else None)
            whole.cells += own.cells
            whole.passages = [*whole.passages, *own.passages[:1]][:3]
            if own.evidence:
                kinds.add(own.kind)
        whole.kind = "closest" if kinds == {"closest"} else "answer"


def _sections_of_minutes(texts: Texts, details: dict[str, str]) -> list[Quote]:
    """A text's own list, under a heading such as "Action items" that asks for the same."""
    if len(texts.asked) > 1 or len(details) != 1:
        return []
    document = texts.asked[0]
    headings = [b for b in document.blocks if b.kind == "heading" and len(b.text.split()) <= 3]
    found = (
        b for b in headings[:MOST_HEADINGS] if understand(b.text) == Intent("minutes", details)
    )
    return [Quote(document, *section(document, heading)) for heading in found]


def _after(shown: str, tokens: Tokens) -> Generator[Token, None, bool]:
    """The tokens that follow `shown`, which has no white space. Returns whether there were any."""
    with closing(tokens):
        for token in tokens:
            words = "".join(token.text.split())
            if token is PULSE:
                yield token
            elif shown.startswith(words):
                shown = shown.removeprefix(words)
            else:
                yield replace(token, text=token.text.lstrip())
                yield from tokens
                return True
    return False
