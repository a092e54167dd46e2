"""Training rows: each example many times over, with other values, other tables and slips."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator

from examples import HERE, Sheet, groups, lines_of, message_and_form, query_form, sentences, sheets

from bot import Bot
from bot.answering.tables.links import Linked, kind_of
from bot.answering.tables.matching import Matcher
from bot.conversation import intent
from bot.english.figures import FIGURE
from bot.english.terms import FIRST_PERSON, bare, words_of
from bot.understanding import acts

EXAMPLES = HERE / "examples"
# How often each example is used.
MESSAGES, SENTENCES, QUESTIONS, TEMPLATES = 11, 9, 9, 130
PREFACED = {"emergency": 0.2, "question": 0.05}  # the shares that follow a remark
OPENINGS = (
    *("hey", "hi", "hi,", "ok", "ok so", "um", "please", "pls", "sorry,", "thanks.", "now"),
    *("right,", "hello!", "quick one:", "great, thanks!", "hmm", "so", "well", "yo", "btw"),
)
CLOSINGS = ("please", "pls", "thanks", "thx", "thank you", "plz", "ta", "cheers", "asap", ":)")

Row = tuple[list[str], str, str]  # the message's tokens, the context and the form


class Rows:
    def __init__(self, seed: int) -> None:
        self._chance = random.Random(seed)
        self._slots: dict[str, list[str]] = defaultdict(list)
        for slot, value in groups(EXAMPLES / "slots.txt"):
            self._slots[slot].append(value)
        self._sheets = [each for path in _files("tables") for each in sheets(path)]
        self._sentences = [each for path in _files("sentences") for each in sentences(path)]
        self._figures: dict[str | None, list[str]] = defaultdict(list)
        for found in FIGURE.finditer(" ".join(each.text for each in self._sentences)):
            self._figures[found.lastgroup].append(found[0])
        self._writer = Bot.load(threads=1).writer

    def __iter__(self) -> Iterator[Row]:
        yield from self._messages()
        yield from self._acts()
        yield from self._queries()

    def _messages(self) -> Iterator[Row]:
        chance = self._chance
        wordings = [each for path in _files("messages") for each in groups(path)]
        asked = [
            ("question", question)
            for sheet in self._sheets
            for question, query in sheet.questions
            if "{" in query
            and not re.search(r"^same|\bthat\b|^rows.* is .* is |^rows.*(over|under)", query)
        ]
        asked += [
            ("question", each.text)
            for each in self._sentences
            if each.form == "question keeps alone"
            and not re.search(r"[\[$]|\b(?:it|that|they|you|open|decid)", each.text)
        ]
        runs = (
            f"{each.before} {each.text}"
            for each in self._sentences
            if "?" not in each.before + each.text
        )
        told = [*runs, *(each.text for each in self._sentences if each.form.startswith("fact"))]
        pasted = [
            ("text", each)
            for each in told
            if len(each.split()) >= 18 and not re.search(r"[\[$]", each)
        ]
        remarks = list(self._remarks())
        for form, wording in wordings * MESSAGES + asked * 2 + pasted + remarks * 2:
            wording = re.sub(r"\$[a-z]+", lambda slot: self._value(slot[0]), wording)
            wording = self._hurried(wording, is_request=form not in ("chat", "read", "text"))
            if chance.random() < PREFACED.get(form, 0):
                wording = f"{chance.choice(remarks)[1].rstrip('.!')}. {wording}"
            message, written = message_and_form(form, wording)
            # The state names what the message does, more often than not.
            texts = re.findall(r'text " (.*?) "', written) if chance.random() < 0.5 else []
            speakers = re.findall(r'speaker " (.*?) "', written) if chance.random() < 0.5 else []
            if form.startswith("question") and chance.random() < 0.2:
                chance.choice([texts, speakers]).append(chance.choice(message.split()))
            texts = [f"{self._value('$topic')} {name} pdf" for name in texts]
            yield *intent.prompt(message, texts, speakers), written

    def _remarks(self) -> Iterator[tuple[str, str]]:
        """What people say of themselves in the conversations, which is no emergency."""
        for each in self._sentences:
            words, act = words_of(each.text), each.form.split()[0]
            is_plain = len(words) > 4 and not re.search(r"[\[$?]", each.text)
            if is_plain and not FIRST_PERSON.isdisjoint(map(bare, words)) and act != "request":
                yield "chat" if act == "small" else "text", each.text

    def _acts(self) -> Iterator[Row]:
        chance = self._chance
        for each in self._sentences * SENTENCES:
            text, before = (self._reworded(said) for said in (each.text, each.before))
            opens_turn = each.opens_turn != (chance.random() < 0.15)
            yield *acts.prompt(text, before if chance.random() < 0.9 else "", opens_turn), each.form

    def _queries(self) -> Iterator[Row]:
        chance = self._chance
        templates = [line.split(" => ") for line in lines_of(EXAMPLES / "templates.txt") if line]
        share = TEMPLATES / len(self._sheets) / QUESTIONS
        for sheet in self._sheets * QUESTIONS:
            table = sheet.widened(chance.choice(self._sheets), chance)
            made = (
                self._filled(each, sheet, table) for each in templates if chance.random() < share
            )
            for question, query in [*sheet.questions, *filter(None, made)]:
                question, query = self._with_other_value(question, query, table)
                for value in re.findall(r"\[([^\]]*)\]", query):  # so that no slip falls in one
                    question = re.sub(re.escape(value), r"[\g<0>]", question, count=1, flags=re.I)
                question = re.sub(r"[\[\]]", "", self._hurried(question, is_request=True))
                linked = Linked(question, table, self._writer)
                if form := query_form(query, linked):
                    yield linked.message()[0], linked.context(), form

    def _filled(
        self, template: list[str], sheet: Sheet, table: list[Matcher]
    ) -> tuple[str, str] | None:
        """None if the table has no columns of the kinds that the template needs."""
        chance = self._chance
        columns = chance.sample([matcher.column for matcher in table], len(table))
        kinds = {
            "K": "name",
            "G": "group",
            "N": "number money",
            "M": "number money",
            "D": "date year",
            "T": "time",
        }
        slots = {"$x": self._value(chance.choice(["$person", "$thing"]))}
        other = chance.choice(chance.choice(self._sheets).columns)[0]
        if all(other.lower() not in column.name.lower() for column in columns):
            slots["$X"] = other
        for slot, values in zip("KGNMDTC", ("kl", "gh", "nm", "", "de", "t", "c"), strict=True):
            if not any(f"${each}" in " ".join(template) for each in slot + values):
                continue
            fitting = (c for c in columns if kind_of(c) in kinds.get(slot, kind_of(c)).split())
            if column := next(fitting, None):
                columns.remove(column)
                cells = sorted({cell for cell in column.cells if any(map(str.isalnum, cell))})
                slots[f"${slot}"] = column.name
                slots.update(
                    zip((f"${v}" for v in values), chance.sample(cells, len(cells)), strict=False)
                )
        if not set(re.findall(r"\$[A-Za-z]", " ".join(template))) <= slots.keys():
            return None
        question, query = (
            re.sub(r"\$[A-Za-z]", lambda slot: slots[slot[0]], each) for each in template
        )
        return question, query

    def _with_other_value(self, question: str, query: str, table: list[Matcher]) -> tuple[str, str]:
        """Another cell of the same column, or now and then a value that the table lacks."""
        chance, columns = self._chance, {m.column.name: m for m in table}
        for name, value in re.findall(r"\{([^}]*)\} (?:is|not) \[([^\]]*)\]", query):
            matcher = columns.get(name)
            if (
                matcher
                and matcher.is_cell(value)
                and question.count(value) == 1
                and chance.random() < 0.5
            ):
                other = chance.choice(matcher.column.cells)
                if matcher.column.type == "text" and chance.random() < 0.08:
                    other = self._value(chance.choice(["$person", "$thing"]))
                if (
                    other[:1].isalnum()
                    and other.lower() not in question.lower()
                    and "[" not in other
                ):
                    question, query = (
                        question.replace(value, other),
                        query.replace(f"[{value}]", f"[{other}]"),
                    )
        return question, query

    def _value(self, slot: str) -> str:
        return self._chance.choice(self._slots.get(slot) or [slot])

    def _hurried(self, wording: str, is_request: bool) -> str:
        """With a slip, a greeting or other punctuation. Words in brackets stay as they are."""
        chance, parts = self._chance, re.split(r"(\[.*?\]+)", wording)
        parts[::2] = [
            re.sub(r"[A-Za-z']+", lambda word: self._slip(word[0]), p) for p in parts[::2]
        ]
        wording = "".join(parts)
        if chance.random() < 0.6:
            wording = wording.rstrip("?.! ") + chance.choice(
                ["", "", "?", "?", "." if is_request else "!"]
            )
        if is_request and chance.random() < 0.12:
            wording = f"{chance.choice(OPENINGS)} {wording}"
        if is_request and chance.random() < 0.08:
            wording = f"{wording} {chance.choice(CLOSINGS)}"
        return wording or "?"

    def _slip(self, word: str) -> str:
        chance = self._chance
        if "'" in word and chance.random() < 0.3:
            return word.replace("'", "")
        if len(word) < 4 or chance.random() > 0.035:
            return word
        at = chance.randrange(1, len(word) - 1)
        head, letter, following, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
        middle = [
            following,
            following + letter,
            letter * 2 + following,
            chance.choice("aeiostn") + following,
        ]
        return head + chance.choice(middle) + tail

    def _reworded(self, sentence: str) -> str:
        """With other figures and a few other words, so that no label hangs on its subject."""
        chance = self._chance
        words = FIGURE.sub(lambda f: chance.choice(self._figures[f.lastgroup]), sentence).split()
        for at, word in enumerate(words):
            if at and word.istitle() and len(word) > 2 and chance.random() < 0.3:
                words[at] = self._value("$person")
            elif len(word) > 4 and chance.random() < 0.06:
                words[at] = self._value("$topic").split()[-1]
        said = " ".join(words)
        return said.rstrip(".") or said if chance.random() < 0.3 else said


def _files(folder: str) -> list:
    return sorted((EXAMPLES / folder).glob("*.txt"))
