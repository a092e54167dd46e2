"""A message in, an `Intent` out. The model's `chat` task gives the odds, and the text tips them."""

import re
from dataclasses import dataclass
from pathlib import Path

from bot.answering.index import index_of
from bot.checkpoint.config import TASKS
from bot.conversation.messages import EMERGENCY, is_text, reports_emergency, requests
from bot.documents.document import FEW_WORDS, Document
from bot.documents.excerpt import Excerpt, count_words
from bot.documents.language import language_notice
from bot.documents.terms import terms
from bot.generation.prompt import task_piece
from bot.generation.request import Request
from bot.generation.rules import Rules
from bot.summarizing.brief import STYLE_OF
from bot.tasks import Tasks

NO_TEXT = "I only know what a text tells me. Paste one or give me a file, and ask again."
READY = "I have read the text. Ask me about it."
LEAN = 0.8  # with a text loaded, small talk must be this likely
CLEAR = 0.9  # a line beside a paste is a request if its task is this likely
LONGEST_REQUEST = 60  # pieces


@dataclass(frozen=True)
class Intent:
    task: str  # one of TASKS, or "notice"
    notice: str = ""
    # What the message says of a summary. None leaves it to the caller's settings.
    length: str | None = None
    style: str | None = None


class Router:
    def __init__(self, tasks: Tasks) -> None:
        self._tasks, self._skills = tasks, tasks.writer.skills
        known, tuned = self._skills.tasks, self._skills.tuned
        self.reads = bool({"summary", "answer"} & set(known)) and tuned != ("chat",)
        self._routes = "chat" in known and "chat" not in tuned  # tuning on chats undoes it
        self._finds_requests = self._routes and not tuned
        self._takes_any_text = "summary" in tuned  # such as a case note that tells of an emergency
        self._help = tasks.document(Path(__file__).with_name("help.txt").read_text("utf-8"))

    def divide(self, message: str, has_text: bool) -> tuple[str, str]:
        """What a message says to the bot, and the text that it brings. Either may be empty."""
        if not self.reads or (not self._takes_any_text and reports_emergency(message)):
            return message, ""
        for request, start, end in requests(message) if self._finds_requests else ():
            text = message[start:end]
            if is_text(text, FEW_WORDS) and self._is_request(request, leads=start > 0):
                return request, text
        known = self._skills.tasks
        listens = "chat" in known or ("answer" in known and has_text)
        if listens and not is_text(message, self._skills.shortest_text):
            return message, ""
        return "", message

    def intent(self, request: Request, message: str, document: Document | None) -> Intent:
        if not message:
            if document and "summary" in self._skills.tasks:
                return Intent("summary")
            return Intent("notice", READY if document else NO_TEXT)
        if reports_emergency(message):
            return Intent("notice", EMERGENCY)
        if notice := self._foreign(message, document):
            return Intent("notice", notice)
        task = self._task(request, message, document)
        if paragraph := self._help_on(message, document, task):
            return Intent("notice", paragraph)
        if task != "chat" and document is None:
            return Intent("notice", NO_TEXT)
        if task in STYLE_OF:
            named = re.search(r"\b(?:short|long)(?=er\b|\b)", message.lower())
            return Intent("summary", length=named[0] if named else None, style=STYLE_OF[task])
        return Intent(task)

    def _task(self, request: Request, message: str, document: Document | None) -> str:
        if not self._routes:
            asks = "chat" not in self._skills.tasks or (document and "answer" in self._skills.tasks)
            return "answer" if asks else "chat"
        odds = self._odds(request, message)
        if odds["chat"] < (LEAN if document else 0.5):
            del odds["chat"]
        task = max(odds, key=odds.__getitem__)
        # "List the benefits" reads like a call for key points, unless the text has such a list.
        sections = index_of(document).sections if document and task == "highlights" else []
        return "answer" if any(each.is_named_by(terms(message)) for each in sections) else task

    def _help_on(self, message: str, document: Document | None, task: str) -> str | None:
        """The paragraph of the help that a message asks about, if the user's text cannot tell."""
        if task not in ("answer", "chat") or not self._routes:
            return None
        asked = terms(message)
        if not asked or (document and all(term in index_of(document) for term in asked)):
            return None
        least = 1.0 if document or task == "chat" else 0.5
        return index_of(self._help).paragraph_about(asked, least)

    def _foreign(self, message: str, document: Document | None) -> str | None:
        """The notice for a message in another language. A foreign name from the text is not one."""
        if message.isascii() and count_words(message, 3) < 3:
            return None
        notice = language_notice(message, self._skills.language)
        if notice and document and any(term in index_of(document) for term in terms(message)):
            return document.notice
        return notice

    def _odds(self, request: Request, message: str) -> dict[str, float]:
        """The probability of each task that the model knows. Small talk has what is left."""
        message = message.lower() if message.isupper() else message
        window = request.writer.window("chat", Excerpt.outside(""), message)
        (first,) = request.plain().steps(window, Rules(max_pieces=1))
        known = [task for task in TASKS if task != "chat" and task in self._skills.tasks]
        odds = {task: float(first.controls[task_piece(task)]) for task in known}
        return {**odds, "chat": 1 - sum(odds.values())}

    def _is_request(self, line: str, leads: bool) -> bool:
        writer = self._tasks.writer
        pieces = writer.tokenizer.ids(Excerpt.outside(line).text)
        if not 0 < len(pieces) <= min(LONGEST_REQUEST, writer.room):
            return False
        if leads and line.istitle():  # "Key Findings" is the text's own heading
            return False
        odds = self._odds(Request(writer), line)
        if sum(odds.get(task, 0) for task in STYLE_OF) > CLEAR:
            return True
        # An article's title is often a question, so only a closing one counts.
        asks = line.endswith("?") and ": " not in line
        return not leads and asks and odds.get("answer", 0) > CLEAR
