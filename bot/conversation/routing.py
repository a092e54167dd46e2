"""Part a message into what it says and what it brings, and decide what it asks for."""

from collections.abc import Sequence

from bot.conversation import messages
from bot.conversation.emergency import LIKELY, POSSIBLE, emergency_within
from bot.conversation.intent import QUESTIONS, Intent, Odds, likeliest, understand
from bot.documents.document import FEW_WORDS
from bot.documents.excerpt import Excerpt
from bot.documents.names import speakers_of
from bot.documents.texts import Texts
from bot.english.language import language_notice
from bot.english.terms import SECOND_PERSON, term, words_of
from bot.english.words import count_words
from bot.tasks import Tasks

SURE = 0.5  # the probability from which, with a text loaded, a message is no question about it
CLEAR = 0.8  # the same for a question, for small talk, and for a request on a line beside a text
TO_THE_BOT = ("chat", "help", "read")
HANDING = 0.3  # from which a line above a text hands it over, if it is otherwise small talk
HELPFUL = 0.1  # from which, with no text, it is a question about the bot
UNLIKE_A_TEXT = 0.05  # under which a paragraph is said to the bot, however long it is
LONGEST_SAID = 60  # words of such a paragraph


class Router:
    def __init__(self, tasks: Tasks) -> None:
        self._tasks, self._skills = tasks, tasks.writer.skills

    def divide(self, message: str, pasted: str | None, has_text: bool) -> tuple[str, str]:
        """What a message says to the bot, and the text that it brings. Either may be empty."""
        known, shortest = self._skills.tasks, self._skills.shortest_text
        listens = "chat" in known or ("answer" in known and has_text)
        typed = pasted == "" and listens and has_text and len(message) <= messages.LONGEST_MESSAGE
        if typed or not self._tasks.reads or (has_text and self._is_instruction(pasted or message)):
            return message, ""
        if pasted and pasted in message and messages.is_text(pasted, min(FEW_WORDS, shortest)):
            before, _, after = message.partition(pasted)
            said = f"{before.strip().removesuffix(':')}\n{after.strip()}".strip()
            return ("", message) if messages.is_text(said, shortest) else (said, pasted)
        for request, text, leads in messages.requests(message) if self._tasks.is_general else ():
            if messages.is_text(text, FEW_WORDS) and _is_request(request, text, leads):
                return request, text
        if listens and not messages.is_text(message, shortest):
            return message, ""
        return "", message

    def intent(self, message: str, texts: Texts) -> Intent:
        """In doubt, a message is a question about the text."""
        if not self._tasks.routes:
            return self._as_trained(message, bool(texts.documents))
        intent = self._understood(message, texts)
        sentences = messages.sentences(message)
        if intent.kind in ("chat", "question") and texts.documents and sentences[1:]:
            # "I have no time for all this. Sum it up. Thanks."
            asked = (self._understood(each, texts) for each in sentences[-3:])
            if not any(map(messages.asks, sentences)):
                intent = next((i for i in asked if i.kind in ("summary", "shorter")), intent)
        alarm = max(intent.odds["emergency"], emergency_within(message) if sentences[1:] else 0)
        if alarm >= POSSIBLE and intent.kind != "emergency":
            is_both = alarm < LIKELY or (sentences[1:] and intent.kind == "question")
            return Intent("emergency", {"question": ""} if is_both else {})
        if intent.kind == "emergency" and intent.odds["question"] >= POSSIBLE:
            return Intent("emergency", {"question": ""})
        return intent

    def question(self, message: str) -> Intent:
        """For a message that the caller knows to be a question."""
        if not self._tasks.answers_by_rule:
            return Intent("question")
        return understand(message, decide=lambda odds: _decided(odds, QUESTIONS, CLEAR))

    def foreign(self, message: str, texts: Texts) -> str | None:
        """The notice for a message in another language. A foreign name from the text is not one."""
        if message.isascii() and count_words(message, 3) < 3:
            return None
        if (notice := language_notice(message, self._skills.language)) and texts.asked:
            text, words = texts.text.lower(), [w for w in words_of(message) if term(w) and w[3:]]
            if any(f" {word}" in text for word in words):
                return self._tasks.writer.notice(texts.asked[0])
        return notice

    def _understood(self, message: str, texts: Texts) -> Intent:
        def decide(odds: Odds) -> str:
            if odds["emergency"] >= LIKELY:
                return "emergency"
            kinds = [kind for kind in odds if kind not in ("text", "emergency")]
            if not self._tasks.answers_by_rule:
                kinds = [kind for kind in kinds if kind not in QUESTIONS[1:]]
            if texts.documents:
                if (best := _decided(odds, kinds, 0)) in TO_THE_BOT:
                    return best if sum(odds[kind] for kind in TO_THE_BOT) >= CLEAR else "question"
                return _decided(odds, kinds, CLEAR if message.endswith("?") else SURE)
            return "help" if odds["help"] >= HELPFUL else _decided(odds, kinds, 0)

        names = [each.name for each in texts.documents if each.name]
        speakers = [name for each in texts.asked[:3] for name in speakers_of(each)]
        return understand(message, names, speakers, decide)

    def _as_trained(self, message: str, has_text: bool) -> Intent:
        """A user's own model gets each message, but for a plain report of an emergency."""
        is_english = self._skills.language in ("en", None) and message.replace("’", "").isascii()
        if is_english and understand(message).odds["emergency"] >= 0.9:
            return Intent("emergency")
        known = self._skills.tasks
        return Intent(
            "question" if "chat" not in known or (has_text and "answer" in known) else "chat"
        )

    def _is_instruction(self, paragraph: str) -> bool:
        """Whether what is long enough for a text is a request all the same."""
        words = count_words(paragraph, LONGEST_SAID)
        is_one_line = "\n" not in paragraph and ": " not in paragraph
        if not (self._tasks.is_general and is_one_line and FEW_WORDS <= words < LONGEST_SAID):
            return False
        odds = understand(paragraph).odds
        return odds["text"] < UNLIKE_A_TEXT and likeliest(odds) in (*QUESTIONS, "summary")


def _decided(odds: Odds, kinds: Sequence[str], least: float) -> str:
    best = likeliest({kind: odds[kind] for kind in kinds})
    return best if odds[best] >= least else "question"


def _is_request(line: str, text: str, leads: bool) -> bool:
    """Whether a line beside a text is said to the bot, and is not the text's own."""
    words = words_of(line := Excerpt.outside(line).text)
    # "Summary" and "Why Bridges Fall?" are headings, and "Al: why?" is a turn.
    is_capitalized = all(word[0].isupper() for word in line.split() if len(word) > 3)
    is_titled = line.istitle() or (len(words) > 1 and is_capitalized)
    if not words or (leads and is_titled and not line.lower().endswith(("ize", "ise", "this"))):
        return False
    if line[0] == "#" or ": " in line:
        return False
    odds = understand(line).odds
    for_minutes = odds["minutes"] if line.endswith("?") or line.islower() else 0
    for_reading = odds["read"] + (odds["chat"] if odds["read"] >= HANDING else 0)
    if odds["summary"] + for_minutes + (for_reading if leads else 0) >= CLEAR:
        return True
    # "Can you confirm by Friday?" is put to a person.
    is_personal = not SECOND_PERSON.isdisjoint(words) or {"we", "us"} & set(words)
    if is_personal and (words[1:2] in (["you"], ["we"]) or messages.is_correspondence(text)):
        return False
    return line.endswith("?") and likeliest(odds) in QUESTIONS
