"""The pointer to emergency help, and the plainest messages that get it."""

import functools
import re
from pathlib import Path

from bot.english.words import count_words

EMERGENCY = (
    "This sounds like an emergency, and I am only a small program that reads texts. Please call "
    "your local emergency number now (112 in Europe, 911 in North America, 999 in the UK), or ask "
    "someone near you to. If you are thinking of hurting yourself, call or text 988 in the US and "
    "Canada, or find a crisis line at findahelpline.com."
)
LONGEST = 80  # words
SHORT = 25

_OWN = r"i|im|ive|(?:my|our) \w+"
_OTHERS = r"hes?|shes?|they|theyre|someone|somebody|baby|child|man|woman|help"


def reports_emergency(message: str, of_a_text: bool = False) -> bool:
    """In a question about a text, or in a longer message, "he" and "she" are people of a story."""
    words = count_words(message, LONGEST)
    if words == LONGEST or len(message) > 12 * LONGEST:
        return False
    pattern = _patterns(_OWN if of_a_text or words > SHORT else f"{_OWN}|{_OTHERS}")
    return bool(pattern.search(" ".join(message.lower().replace("'", "").replace("’", "").split())))


@functools.cache
def _patterns(people: str) -> re.Pattern:
    lines = Path(__file__).with_name("emergencies.txt").read_text("utf-8").splitlines()
    patterns = "|".join(line for line in lines if line[0] != "#")
    return re.compile(patterns.replace("WHO ", rf"\b(?:{people}),? (?:\w+,? ){{0,6}}"))
