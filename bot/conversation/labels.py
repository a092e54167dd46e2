"""What a message is. A classifier over examples and the model's own `chat` task give the odds."""

from bot.checkpoint.config import TASKS
from bot.conversation import messages
from bot.conversation.classifier import classifier
from bot.documents.excerpt import Excerpt
from bot.documents.texts import Texts
from bot.english.terms import terms
from bot.english.words import count_words
from bot.generation.prompt import task_piece
from bot.generation.request import Request
from bot.generation.rules import Rules
from bot.generation.writer import Writer

# The label for each of the model's tasks, and those that it has no task for but takes for that one.
KIN = {
    "answer": ("question", "source", "more"),
    "summary": ("summary", "shorter", "more"),
    "highlights": ("points",),
    "headline": ("headline",),
    "ask": ("ask",),
    "chat": ("chat", "help", "source", "more"),
}
MODEL = 0.45  # the weight of the model's odds beside the classifier's scores
LEAN = 0.12  # towards a question, with a text loaded
HELPFUL = 0.3  # the score from which, with no text, a message is taken for one about the bot
ALARM = 0.4  # the classifier's score that makes an emergency
LONGEST_READ = 60  # pieces of a message that the model routes
LONG = 12  # words of a question that is no request for help or for a summary


def label_of(writer: Writer, message: str, texts: Texts) -> str:
    """One of examples.txt. With a text loaded, a message is about it unless it plainly is not."""
    if texts.documents and len(messages.questions(message)) > 1:
        return "question"
    found = scores(writer, message)
    if found.pop("emergency") >= ALARM and not messages.asks(message):
        return "emergency"
    if texts.documents:
        own, openings = terms(message), [each.text[:100_000].lower() for each in texts.asked[:20]]
        in_text = bool(own) and all(any(stem in text for text in openings) for stem in own)
        long = "?" in message and count_words(message, LONG) == LONG
        found["question"] += LEAN * (1 + in_text + 3 * long)
    else:
        found["question"] /= 2
        helps = {label: score for label, score in found.items() if label.startswith("help")}
        if max(helps.values()) > HELPFUL:
            found = helps | {"chat": found["chat"]}
    return best(found)


def scores(writer: Writer, message: str) -> dict[str, float]:
    found = classifier().scores(message)
    for task, odds in _odds(writer, message).items():
        kin = {label: score for label, score in found.items() if label.startswith(KIN[task])}
        found[best(kin)] += MODEL * odds
    return found


def best(found: dict[str, float]) -> str:
    return max(found, key=found.__getitem__)


def _odds(writer: Writer, message: str) -> dict[str, float]:
    """The probability of each task that the model knows. Small talk has what is left."""
    if len(writer.tokenizer.ids(message)) > min(LONGEST_READ, writer.room):
        return {"answer" if "?" in message else "chat": 1}
    message = message.lower() if message.isupper() else message
    window = writer.window("chat", Excerpt.outside(""), message)
    (first,) = Request(writer).steps(window, Rules(max_pieces=1))
    known = [task for task in TASKS if task != "chat" and task in writer.skills.tasks]
    odds = {task: float(first.controls[task_piece(task)]) for task in known}
    return {**odds, "chat": 1 - sum(odds.values())}
