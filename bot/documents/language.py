"""Which language a text is in, by CLD2."""

from collections import Counter

import pycld2
import regex

SAMPLE = 1000  # characters from each of the start, the middle and the end
_NOT_WORDING = regex.compile(r"\p{C}+")  # CLD2 refuses control characters


def languages(text: str) -> Counter[str]:
    """The percentage of the text in each language, by ISO code. Empty where CLD2 is unsure."""
    if len(text) > 3 * SAMPLE:
        text = " ".join(text[at : at + SAMPLE] for at in (0, len(text) // 2, len(text) - SAMPLE))
    reliable, _, found = pycld2.detect(_NOT_WORDING.sub(" ", text), isPlainText=True)
    shares: Counter[str] = Counter()
    for _, code, share, _ in found:
        if reliable and code != "un":
            shares[code.partition("-")[0]] += share
    return shares


def language_notice(text: str, known: str | None) -> str | None:
    """What to tell the user, if little of the text is in the language that a model knows."""
    if known is None or not (shares := languages(text)) or shares[known] >= 30:
        return None
    found = language_name(shares.most_common(1)[0][0])
    return f"This looks like {found}, and this model only reads {language_name(known)}."


def language_name(code: str) -> str:
    return next((name.title() for name, each in pycld2.LANGUAGES if each == code), code)
