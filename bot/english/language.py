"""Which language a text is in, by CLD3."""

import functools
from collections import Counter
from collections.abc import Container

import gcld3

from bot.english.words import LETTERS

SAMPLES, SAMPLE_LENGTH = 5, 600  # a long text is judged by so many stretches of so many characters
LEAST_BYTES = 100  # bytes of letters; with fewer, CLD3 is often sure and wrong
TOO_FEW_WORDS = 3
LEAST_SHARE = 30  # percent of a text that must be in a model's language
ISO_CODES = {"iw": "he"}  # where CLD3, and so a checkpoint, has a withdrawn code


def languages(text: str, enough: str | None = None) -> Counter[str]:
    """The percentage of the text in each language, by ISO code. Empty where CLD3 is unsure.

    It stops counting once the language `enough` has the least share that a model needs.
    """
    identifier = gcld3.NNetLanguageIdentifier(0, 4 * SAMPLE_LENGTH)  # threads cannot share one
    parts = list(filter(None, _sample(text)))
    shares: Counter[str] = Counter()
    for part in parts:
        found = identifier.FindLanguage(" ".join(part))
        if found.is_reliable and "-" not in found.language:  # "ru-Latn" and its like are guesses
            shares[found.language] += 100 // len(parts)
        if enough and shares[enough] >= LEAST_SHARE:
            break
    return shares


def language_notice(text: str, known: str | None) -> str | None:
    """What to tell the user, if little of the text is in the language that a model knows."""
    if known is None or not (shares := languages(text, known)) or shares[known] >= LEAST_SHARE:
        return None
    words = [word for part in _sample(text) for word in part]
    if _may_be_english(words) if known == "en" else len("".join(words).encode()) < LEAST_BYTES:
        return None
    if (found := shares.most_common(1)[0][0]) == known:
        return None
    return (
        f"This looks like {language_name(found)}, and this model only reads {language_name(known)}."
    )


def language_name(code: str) -> str:
    import iso639

    try:
        return iso639.Language.match(ISO_CODES.get(code, code)).name.partition(" (")[0]
    except iso639.LanguageNotFoundError:
        return code


def _sample(text: str) -> list[list[str]]:
    """The words of a few stretches, from the start to the end."""
    starts = range(0, len(text), max(SAMPLE_LENGTH, len(text) // SAMPLES + 1))
    return [
        [word for word in LETTERS.findall(text[start : start + SAMPLE_LENGTH]) if word[1:]]
        for start in starts
    ]


def _may_be_english(words: list[str]) -> bool:
    """CLD3 takes short messages, names and tables for many things. A word list is a check on it."""
    if len(words) <= TOO_FEW_WORDS and all(map(str.isascii, words)):
        return True
    # Names are in no list, and nearly any two letters are.
    common = [word for word in words if len(word) > 2 and not word[0].isupper()]
    known = sum(word.lower() in english_words() for word in common or words)
    return 2 * known > len(common) if common else 2 * known >= len(words)


@functools.cache
def english_words() -> Container[str]:
    from spellchecker import SpellChecker

    return SpellChecker(language="en").word_frequency.dictionary
