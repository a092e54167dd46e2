"""The words of a text that carry its subject, stemmed, for matching a question against it."""

import functools
import re

import Stemmer

from bot.documents.excerpt import WORD

NEGATION = re.compile(r"(?i)\b(?:no|not|never|nor|cannot|without)\b|n['’]t\b")
# Words that frame a question, beyond those that any list of stop words has.
FRAMING = "many much long often would could shall must might whats please tell kind get explain"


def terms(text: str) -> list[str]:
    words = WORD.findall(text.lower().replace("-", " ").replace("’", "'"))
    return [term for word in words if (term := _term(word))]


@functools.cache
def _stopwords() -> frozenset[str]:
    from bm25s.stopwords import STOPWORDS_EN_PLUS  # slow to import, and summaries do without

    return frozenset([*STOPWORDS_EN_PLUS, *FRAMING.split()])


@functools.lru_cache(100_000)
def _term(word: str) -> str:
    word = word.removesuffix("'s")
    # A stemmer is cheap to make, and must not be shared between threads.
    return "" if word in _stopwords() else Stemmer.Stemmer("english", 0).stemWord(word)
