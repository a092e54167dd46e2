"""A message and the conversation's state in, an `Intent` out.

A classifier over example messages and the model's own `chat` task give the odds. With a text
loaded, a message is about that text unless it plainly is not.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from bot.checkpoint.config import TASKS
from bot.conversation import messages
from bot.conversation.classifier import classifier
from bot.conversation.emergency import EMERGENCY, reports_emergency
from bot.conversation.followups import earlier_questions, place_of
from bot.conversation.messages import Turn
from bot.conversation.wishes import wished
from bot.documents.document import FEW_WORDS
from bot.documents.excerpt import Excerpt, count_words
from bot.documents.language import language_notice
from bot.documents.terms import terms, words_of
from bot.documents.texts import Texts
from bot.generation.prompt import task_piece
from bot.generation.rules import Rules
from bot.summarizing.brief import Brief
from bot.tasks import Tasks

NO_TEXT = "I only know what a text tells me. Paste one or give me a file, and ask again."
READY = "I have read the text. Ask me about it."
HELP = dict(
    line.split(": ", 1)
    for line in Path(__file__).with_name("help.txt").read_text("utf-8").splitlines()
)
# The classifier's label for each of the model's tasks.
LABELS = {"answer": "question", "highlights": "points"}
STYLES = {"summary": "prose", "points": "points", "headline": "headline"}
MODEL = 0.45  # the weight of the model's odds beside the classifier's scores
LEAN = 0.12  # towards a question, with a text loaded
ALARM = 0.4  # the classifier's score that makes an emergency
LONGEST_READ = 60  # pieces of a message that the model routes


@dataclass(frozen=True)
class Intent:
    task: Literal["summary", "answer", "more", "source", "ask", "chat", "notice"]
    brief: Brief | None = None  # of a summary
    questions: tuple[str, ...] = ()
    notice: str = ""


class Router:
    def __init__(self, tasks: Tasks) -> None:
        self._tasks, self._skills = tasks, tasks.writer.skills
        # Tuning on chats undoes the model's own routing.
        self._routes = "chat" in self._skills.tasks and "chat" not in self._skills.tuned

    def divide(self, message: str, pasted: str | None, has_text: bool) -> tuple[str, str]:
        """What a message says to the bot, and the text that it brings. Either may be empty."""
        known, shortest = self._skills.tasks, self._skills.shortest_text
        if not self._tasks.reads or (
            pasted == "" and has_text and len(message) <= messages.LONGEST_MESSAGE
        ):
            return message, ""
        if pasted and pasted in message and messages.is_text(pasted, min(FEW_WORDS, shortest)):
            before, _, after = message.partition(pasted)
            said = f"{before.strip().removesuffix(':')}\n{after.strip()}".strip()
            return ("", message) if messages.is_text(said, shortest) else (said, pasted)
        listens = "chat" in known or ("answer" in known and has_text)
        if (
            listens
            and not messages.is_text(message, shortest)
            and ": " not in message
            and "\n" not in message.strip()
        ):
            return message, ""
        for request, text, leads in messages.requests(message) if self._tasks.is_general else ():
            if messages.is_text(text, FEW_WORDS) and self._is_request(request, text, leads):
                return request, text
        return (
            (message, "") if listens and not messages.is_text(message, shortest) else ("", message)
        )

    def intent(self, message: str, texts: Texts, history: Sequence[Turn], brief: Brief) -> Intent:
        """`brief` is the summary that the caller's settings ask for."""
        loaded, styles = bool(texts.documents), self._tasks.styles
        if styles and brief.style == "prose" and "prose" not in styles:
            brief = replace(brief, style=styles[0])
        if not message and loaded and self._tasks.only_asks:
            return Intent("ask")
        if not message:
            return (
                Intent("summary", brief)
                if loaded and styles
                else Intent("notice", notice=READY if loaded else NO_TEXT)
            )
        if reports_emergency(message, loaded and messages.asks(message)):
            return Intent("notice", notice=EMERGENCY)
        if notice := self._foreign(message, texts):
            return Intent("notice", notice=notice)
        label = self._label(message, texts)
        if label == "emergency" or label.startswith("help"):
            return Intent("notice", notice=HELP.get(label.removeprefix("help "), EMERGENCY))
        if label == "chat":
            return Intent("chat")
        if not loaded:
            return Intent("notice", notice=NO_TEXT)
        asked = earlier_questions(history)
        answered = (
            asked
            and place_of(asked[-1], texts)
            and not self._last_summary(history[history.index(asked[-1]) :], brief)
        )
        if label in ("more", "source") and answered:
            return Intent("more" if label == "more" else "source")
        if label in ("more", "shorter"):
            return Intent("summary", self._resized(label == "more", history, brief))
        if label in STYLES:
            return Intent("summary", wished(message, replace(brief, style=STYLES[label])))
        if label == "ask":
            return Intent("ask")
        return Intent(
            "answer", questions=tuple(messages.questions(message) if self._routes else [message])
        )

    def _label(self, message: str, texts: Texts) -> str:
        known = self._skills.tasks
        if not self._routes:
            return (
                "question"
                if "chat" not in known or (texts.documents and "answer" in known)
                else "chat"
            )
        asked = messages.questions(message)
        if len(asked) > 1 and texts.documents:
            return "question"
        scores = self._scores(message)
        if scores.pop("emergency") >= ALARM and not messages.asks(message):
            return "emergency"
        if texts.documents:
            # A text in which the message's own words stand is the likelier subject.
            own = terms(message)
            held = own and all(any(stem in d.text.lower() for d in texts.asked) for stem in own)
            scores["question"] += LEAN * (
                1 + bool(held) + (count_words(message, 12) == 12 and "?" in message) * 3
            )
        else:
            scores["question"] /= 2
            helps = {label: score for label, score in scores.items() if label.startswith("help")}
            if max(helps.values()) > 0.3:
                scores = helps | {"chat": scores["chat"]}
        return max(scores, key=scores.__getitem__)

    def _scores(self, message: str) -> dict[str, float]:
        scores = classifier().scores(message)
        for task, odds in self._odds(message).items():
            label = LABELS.get(task, task)
            # The model has no task for help or for resizing, so its odds go to the likeliest kin.
            kin = {
                "chat": [each for each in scores if each.startswith("help")] + ["source", "more"],
                "summary": ["shorter", "more"],
                "question": ["source", "more"],
            }.get(label, [])
            scores[max([label, *kin], key=scores.__getitem__)] += MODEL * odds
        return scores

    def _odds(self, message: str) -> dict[str, float]:
        """The probability of each task that the model knows. Small talk has what is left."""
        writer = self._tasks.writer
        if len(writer.tokenizer.ids(message)) > min(LONGEST_READ, writer.room):
            return {"answer" if "?" in message else "chat": 1}
        window = writer.window(
            "chat", Excerpt.outside(""), message.lower() if message.isupper() else message
        )
        (first,) = self._tasks.request().steps(window, Rules(max_pieces=1))
        known = [task for task in TASKS if task != "chat" and task in self._skills.tasks]
        odds = {task: float(first.controls[task_piece(task)]) for task in known}
        return {**odds, "chat": 1 - sum(odds.values())}

    def _last_summary(self, history: Sequence[Turn], brief: Brief) -> tuple[Brief, int] | None:
        """What the latest summary was asked to be, and its words. A turn keeps no more than words."""
        words = None
        for turn in reversed(history):
            scores = classifier().scores(turn.message) if turn.message else {"summary": 1}
            label = max(scores, key=scores.__getitem__)
            if turn.place or label not in (*STYLES, "shorter", "more"):
                continue
            words = len(turn.reply.split()) if words is None else words
            if label in STYLES:
                style = STYLES[label] if turn.message and label != "headline" else brief.style
                return wished(turn.message, replace(brief, style=style)), words
        return None if words is None else (brief, words)

    def _resized(self, longer: bool, history: Sequence[Turn], brief: Brief) -> Brief:
        before, words = self._last_summary(history, brief) or (brief, 0)
        wanted = (max(2 * words, words + 40) if longer else max(words // 3, 1)) if words else None
        style = "prose" if before.style == "headline" else before.style
        return Brief("long" if longer else "short", style, before.about, words=wanted)

    def _foreign(self, message: str, texts: Texts) -> str | None:
        """The notice for a message in another language. A foreign name from the text is not one."""
        if message.isascii() and count_words(message, 3) < 3:
            return None
        notice = language_notice(message, self._skills.language)
        if (
            notice
            and texts.asked
            and any(
                f" {word} " in texts.text.lower()
                for word in words_of(message)
                if terms(word) and len(word) > 3
            )
        ):
            return texts.asked[0].notice
        return notice

    def _is_request(self, line: str, text: str, leads: bool) -> bool:
        """Whether a line beside a text is said to the bot, and is not the text's own."""
        words = words_of(line := Excerpt.outside(line).text)
        # "Key Findings" and "Why Bridges Fall?" are headings, and "Al: why?" is a turn.
        titled = line[:1] == "#" or (
            leads and all(w[0].isupper() for w in line.split() if len(w) > 3) and len(words) > 1
        )
        if (
            not words
            or titled
            or ": " in line
            or (
                leads
                and len(words) == 1
                and words[0] in ("summary", "abstract", "overview", "highlights", "title")
            )
        ):
            return False
        scores = self._scores(line)
        label = max(scores, key=scores.__getitem__)
        if label in STYLES:
            return scores[label] > 0.7
        to_a_person = not {"you", "your", "we", "us"}.isdisjoint(words) and (
            messages.is_correspondence(text)
            or (words[1:2] in (["you"], ["we"]) and not {"tell", "find"} & set(words))
        )
        return line.endswith("?") and label == "question" and not to_a_person
