"""Where a message should go. The model's `chat` task gives the odds, and the text tips them."""

from typing import TYPE_CHECKING

from bot.config import TASKS
from bot.documents.document import FEW_WORDS, Document
from bot.documents.language import language_notice
from bot.documents.terms import terms
from bot.excerpt import Excerpt, count_words
from bot.generation.decoding import Decoding
from bot.generation.prompt import task_piece
from bot.generation.rules import Rules
from bot.generation.writer import Writer
from bot.messages import is_text, reports_emergency, requests
from bot.reply import Status
from bot.tasks import STYLES

if TYPE_CHECKING:
    from bot.bot import Bot

LEAN = 0.8  # with a text loaded, small talk must be this likely
CLEAR = 0.9  # a line beside a paste is a request if its task is this likely
LONGEST_REQUEST = 60  # pieces


def divide(writer: Writer, message: str, has_text: bool) -> tuple[str, str]:
    """What a message says to the bot, and the text that it brings. Either may be empty."""
    skills = writer.skills
    reads = {"summary", "answer"} & set(skills.tasks) and skills.tuned != ("chat",)
    if not reads or ("summary" not in skills.tuned and reports_emergency(message)):
        return message, ""
    if "chat" in skills.tasks and not skills.tuned:
        for request, start, end in requests(message):
            text = message[start:end]
            if is_text(text, FEW_WORDS) and _is_request(writer, request, leads=start > 0):
                return request, text
    listens = "chat" in skills.tasks or ("answer" in skills.tasks and has_text)
    return (
        (message, "") if listens and not is_text(message, skills.shortest_text) else ("", message)
    )


def choose_task(writer: Writer, message: str, document: Document | None, status: Status) -> str:
    if "chat" not in writer.skills.tasks:
        return "answer"
    if "chat" in writer.skills.tuned:  # tuning on chats alone undoes the routing
        return "answer" if document and "answer" in writer.skills.tasks else "chat"
    odds = _odds(writer, message, status)
    if odds["chat"] < (LEAN if document else 0.5):
        del odds["chat"]
    task = max(odds, key=odds.__getitem__)
    # "List the benefits" reads like a call for key points, unless the text has such a list.
    sections = document.index.sections if document and task == "highlights" else []
    return "answer" if any(each.is_named_by(terms(message)) for each in sections) else task


def help_on(bot: "Bot", message: str, document: Document | None, task: str) -> str | None:
    """The paragraph of the help text that a message asks about, if the user's text cannot tell."""
    if (
        task not in ("answer", "chat")
        or "chat" in bot.skills.tuned
        or "chat" not in bot.skills.tasks
    ):
        return None
    asked = terms(message)
    if not asked or (document and all(term in document.index for term in asked)):
        return None
    return bot.help.index.paragraph_about(asked, 1.0 if document or task == "chat" else 0.5)


def foreign(writer: Writer, message: str, document: Document | None) -> str | None:
    """The notice for a message in another language. A foreign name from the text is not one."""
    if message.isascii() and count_words(message, 3) < 3:
        return None
    notice = language_notice(message, writer.skills.language)
    if notice and document and any(term in document.index for term in terms(message)):
        return document.notice
    return notice


def _odds(writer: Writer, message: str, status: Status) -> dict[str, float]:
    """The probability of each task that the model knows. Small talk has what the others leave."""
    message = message.lower() if message.isupper() else message
    window = writer.window("chat", Excerpt.outside(""), message)
    (first,) = writer.steps(window, Decoding(), Rules(max_pieces=1), status)
    known = [task for task in TASKS if task != "chat" and task in writer.skills.tasks]
    odds = {task: float(first.controls[task_piece(task)]) for task in known}
    return {**odds, "chat": 1 - sum(odds.values())}


def _is_request(writer: Writer, line: str, leads: bool) -> bool:
    pieces = writer.tokenizer.ids(Excerpt.outside(line).text)
    if not 0 < len(pieces) <= min(LONGEST_REQUEST, writer.room):
        return False
    if leads and line.istitle():  # "Key Findings" is the text's own heading
        return False
    odds = _odds(writer, line, Status("notice"))
    if sum(odds.get(task, 0) for task in STYLES.values()) > CLEAR:
        return True
    # An article's title is often a question, so only a closing one counts.
    return not leads and line.endswith("?") and ": " not in line and odds.get("answer", 0) > CLEAR
