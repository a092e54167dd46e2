"""The words of a text that carry its subject, stemmed, and the words that turn a statement."""

import functools

import Stemmer

from bot.english.words import WORD


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NEGATIONS = word_set("no not never nor neither none nothing nobody cannot without")
AUXILIARIES = word_set(
    "am is are was were do does did has have had can could may might must shall should will would"
)
PREPOSITIONS = word_set(
    "about above across after against along among around as at before behind below between beyond "
    "by despite during for from in inside into like of off on onto out outside over per since "
    "through throughout to toward towards under unlike until up upon via with within"
)
PRONOUNS = word_set(
    "i me my mine myself we us our ours you your yours yourself he him his himself she her hers "
    "herself it its itself they them their theirs themselves this that these those"
)
NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
QUESTION_WORDS = word_set("what which who whom whose when where why how")
STOPWORDS = (NEGATIONS | AUXILIARIES | PREPOSITIONS | PRONOUNS | QUESTION_WORDS) | word_set(
    "a an the and or but if so then than because while there here be been being having doing all "
    "any both each few more most other some such only own same too very just also again once down "
    "many much long often whats please tell kind get explain um uh mm hmm yeah yes okay ok oh"
)
_CONTRACTIONS = ("'s", "'re", "'ve", "'ll", "'d", "'m")


def words_of(text: str) -> list[str]:
    """In lower case, with compounds taken apart."""
    return WORD.findall(text.lower().replace("-", " ").replace("’", "'"))


def terms(text: str) -> list[str]:
    return [stem for word in words_of(text) if (stem := term(word))]


@functools.lru_cache(100_000)
def term(word: str) -> str:
    """The stem of one of `words_of`, or "" if it carries no subject."""
    word = bare(word)
    # A stemmer is cheap to make, and must not be shared between threads.
    return (
        ""
        if word in STOPWORDS or is_negation(word)
        else Stemmer.Stemmer("english", 0).stemWord(word)
    )


def bare(word: str) -> str:
    """Without the verb or possessive that is contracted onto it."""
    return word.rpartition("'")[0] if word.endswith(_CONTRACTIONS) else word


def is_negation(word: str) -> bool:
    return word in NEGATIONS or word.endswith("n't")


def negates(text: str) -> bool:
    return any(map(is_negation, words_of(text)))
