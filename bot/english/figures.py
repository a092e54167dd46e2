"""The amounts, days and times that a sentence names."""

import re

COUNTS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
ORDINALS = (
    *("first", "second", "third", "fourth", "fifth"),
    *("sixth", "seventh", "eighth", "ninth", "tenth"),
)
NUMBER_WORDS = {
    **{word: n for words in (COUNTS, ORDINALS) for n, word in enumerate(words, 1)},
    **{word: 10 * n for n, word in enumerate(TENS, 2)},
    **{"single": 1, "couple": 2, "few": 3, "dozen": 12},
}
FIGURE = re.compile(
    r"(?P<money>[$£€¥₹] ?\d[\d,.]*\d?|\d[\d,.]* ?(?:€|(?i:dollars|pounds|euros|quid)\b))"
    r"|(?P<time>\b\d\d?(?:[:.]\d\d)? ?(?i:[ap]\.?m\b)|\b\d\d?:\d\d\b|\b(?i:noon|midnight)\b)"
    r"|(?P<day>\b(?i:(?:mon|tues|wednes|thurs|fri|satur|sun|to)day|tomorrow|tonight)\b"
    r"|\b(?:\d\d?(?:st|nd|rd|th)? )?(?:(?i:january|february|april|june|july|august|september"
    r"|october|november|december)|March|May)\b(?: \d\d?\b)?"
    r"|\b\d\d?(?:st|nd|rd|th)\b|\b\d{4}-\d\d-\d\d\b|\b\d\d?/\d\d?(?:/\d{2,4})?\b)"
    rf"|(?P<number>\b\d+(?:[,.]\d+)*|\b(?i:{'|'.join(COUNTS[1:] + TENS)})\b)"
)


def figures(text: str) -> set[tuple[str, str]]:
    """Each with its kind: money, time, day or number."""
    return {(each.lastgroup or "", each[0].lower().rstrip(".,")) for each in FIGURE.finditer(text)}


def whole_number(text: str) -> int | None:
    """Such as "12", "3rd", "twenty-five", "third" or "two hundred"."""
    if digits := re.search(r"\d{1,9}", text.replace(",", "")):
        return int(digits[0])
    words = re.findall(r"[a-z]+", text.lower())
    count = sum(NUMBER_WORDS.get(word, 0) for word in words)
    return 100 * (count or 1) if "hundred" in words else count or None
