"""Hold what the model wrote of a conversation against who said what in it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bot.english.sentences import split
from bot.english.terms import STOPWORDS, bare, is_negation, term, word_set, words_of
from bot.english.words import WORD

FIRST_PERSON = word_set("i my me im ive")
SECOND_PERSON = word_set("you your u ur")
JOINTS = word_set("and but because so that when if while as since who which")
# After these, a summary tells what someone said, and that may well be about another.
SPEECH = frozenset(
    map(
        term,
        word_set(
            "ask tell want invite suggest advise recommend remind offer think thank say agree "
            "inform wish propose need like"
        ),
    )
)
SUPPORT = 1 / 3  # of a clause's terms, which the turns must have


class Said(NamedTuple):
    speaker: str
    words: list[str]
    terms: set[str]


class Talk:
    def __init__(self, turns: list[tuple[str, str]]) -> None:
        """Each turn is a speaker's name and some of their words."""
        self._names = {name: words_of(name) for name, _ in turns}
        self._said = [
            Said(name, words, {term(word) for word in words} - {""})
            for name, text in turns
            for clause in _pieces(text)
            if (words := words_of(clause))
        ]
        self._words = {bare(w) for name, text in turns for w in words_of(f"{name} {text}")}
        self._terms = set(map(term, self._words))
        self._digits = " ".join(text for _, text in turns)

    def fault(self, sentence: str) -> int | None:
        """Where a name or figure stands that is not the text's, or not the right speaker's."""
        found = list(WORD.finditer(sentence.replace("-", " ").replace("’", "'")))
        for word in found:
            said = bare(word[0].lower())
            known = said in self._words or said in STOPWORDS or term(said) in self._terms
            if word[0][0].isupper() and not known:
                return word.start()
            if said[0].isdigit() and said.rstrip("stndrhapm.") not in self._digits:
                return word.start()
        words, places = self._with_names([word[0].lower() for word in found])
        # Speakers, and anyone whom they name.
        people = set(self._names) | {
            w[0].lower() for w in found[1:] if w[0].istitle() and term(w[0].lower())
        }
        for at, (one, other) in enumerate(zip(words, words[2:], strict=False)):
            if one == other and one in people:
                return found[places[at]].start()
        for start, end in _clauses(words, set(self._names)):
            if not self._fits(clause := words[start:end]):
                twice = (
                    at for at, w in enumerate(clause) if w in self._names and clause.count(w) > 1
                )
                return found[places[start + next(twice, 0)]].start()
        return None

    def _with_names(self, words: list[str]) -> tuple[list[str], list[int]]:
        """With each speaker's whole or first name as one word, and where each word stood."""
        found, places, at = [], [], 0
        while at < len(words):
            rest = [bare(word) for word in words[at : at + 5]]
            whole = [n for n, parts in self._names.items() if parts and rest[: len(parts)] == parts]
            first = [n for n, parts in self._names.items() if parts[:1] == rest[:1]]
            name = max(whole, key=len) if whole else first[0] if len(first) == 1 else None
            found.append(name or words[at])
            places.append(at)
            at += len(self._names[name]) if name and whole else 1
        return found, places

    def _fits(self, clause: list[str]) -> bool:
        names = [word for word in clause if word in self._names]
        if len(set(names)) < len(names):
            return False
        told = {term(word) for word in clause if word not in self._names} - {""}
        content = told - SPEECH
        if len(content) > 2 and len(content & self._terms) < SUPPORT * len(content):
            return False
        shared = [len(content & said.terms) for said in self._said]
        if max(shared, default=0) < max(1, len(content) / 2):
            return True  # the model's own words, which no one sentence bears on
        sources = [said for said, n in zip(self._said, shared, strict=True) if n == max(shared)]
        if (
            max(shared) > 1
            and not any(map(is_negation, clause))
            and all(_denied(said.words) & content for said in sources)
        ):
            return False
        alone = clause[0] in self._names and clause[1:2] != ["and"] and SPEECH.isdisjoint(told)
        return not (alone and all(self._is_of_another(clause, said) for said in sources))

    def _is_of_another(self, clause: list[str], said: Said) -> bool:
        """Whether the first person that a sentence speaks of cannot be a clause's subject."""
        name, verb = clause[0], next(filter(None, map(term, clause[1:])), "")
        for word in self._with_names(said.words)[0]:
            if word == name or bare(word) in ("we", "us", "let"):
                return False
            if bare(word) in FIRST_PERSON:
                # What "I send you" another "gets", but does not "send".
                to_another = verb not in said.terms and not SECOND_PERSON.isdisjoint(
                    map(bare, said.words)
                )
                return said.speaker != name and not to_another
            if bare(word) in SECOND_PERSON:
                return said.speaker == name
        return False


def _denied(words: list[str]) -> set[str]:
    """The terms that stand just after a negation."""
    return {term(b) for a, b in pairwise(words) if is_negation(a) and a != "no"}


def _pieces(text: str) -> Iterator[str]:
    return (text[start:end] for start, end in split(text))


def _clauses(words: list[str], names: set[str]) -> Iterator[tuple[int, int]]:
    """ "Al and Bo" is one subject."""
    cuts = [
        at
        for at, word in enumerate(words)
        if at and word in JOINTS and not (word == "and" and words[at - 1] in names)
    ]
    bounds = pairwise([-1, *cuts, len(words)])
    return ((start + 1, end) for start, end in bounds if end > start + 1)
