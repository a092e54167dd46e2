"""Amounts, dates and times, as people write them in a cell or a question."""

import re
import unicodedata
from calendar import monthrange
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from bot.english.cells import (
    CURRENCY_NAMES,
    MONEY_SCALES,
    MONTHS,
    ORDINAL_ENDINGS,
    SCALES,
    WEEKDAYS,
)

NO_YEAR = 4  # stands for the year of "June 2". It is a leap year, so it has every day
LONGEST_VALUE = 100  # characters, with its remarks

# After a value: a footnote's mark, or words in brackets. The raised digit of "26⁴" is a power.
TRAILING_REMARKS = re.compile(
    r"(?<=\S)(?: ?(?:\([^()]*\)|\[[^][]*\]|[*†‡]++)|(?<=[\d,.]{3})[⁰¹²³⁴-⁹]++)+$"
)
CURRENCY = re.compile(rf"[A-Z]{{0,2}}\$|[£¥₠-₿]|\b(?:{'|'.join(CURRENCY_NAMES)})(?![a-zA-Z])\.?")
AMOUNT = re.compile(
    rf"(?P<before>(?:[-+(] ?)?(?:(?P<currency>{CURRENCY.pattern}) ?[-+(]?)?|[#=])"
    r"(?P<digits>[.,]?[0-9]++(?:[.,'’ ][0-9]++)*+)(?P<part>[¼-¾⅐-⅞])?"
    r"(?:[eE](?P<power>[-+][0-9]{1,2}))?(?:[.=]|[.,]-)?"
    r"(?P<words>(?:[ /]?[^\d\s()/.,:+-]++\.?){0,3}?)(?P<after>-| ?\)|)(?P<last> ?[%£¥₠-₿$])?"
)
FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~"))}
TO_ASCII = FULL_WIDTH | dict.fromkeys(map(ord, "−–‑"), ord("-"))
# By decimal mark. In India the groups before the last have two digits.
SPELLINGS = {
    mark: re.compile(
        rf"(?:0|[1-9]\d*|0\d|[1-9]\d{{0,2}}([{other}'’ ])(?:\d{{2,3}}\1)*\d{{3}})?(?:[{mark}]\d+)?"
    )
    for mark, other in (".,", ",.")
}
WITHOUT_GROUPS = {".": str.maketrans("", "", ",'’ "), ",": str.maketrans(",", ".", ".'’ ")}

TIME_PARTS = re.compile(
    r"(?i)\+? ?(\d{1,4})(?::([0-5]\d))?(?::([0-5]\d))?([.,]\d{1,9})? ?(?:([ap])\.?m\.?)?"
)
TIME_OF_DAY = re.compile(
    r"(?:(?<=\d)t|,? (?:at )?)(?:\d\d?:\d\d[\d:.]*(?: ?[ap]\.?m\.?)?|\d\d? ?[ap]\.?m\.?)"
    r" ?(?:z|[a-z]{2,3}t|utc)? ?(?:[-+]\d\d:?\d\d)?$"
)
DATE_PARTS = re.compile(rf"(\d+)(?:{'|'.join(ORDINAL_ENDINGS)})?|([^\W\d]+)|[^ ,./'’-]")
# No score, version or decimal is among these: 12-10-3, 2.3.10, 2024.5.
IN_FIGURES = re.compile(
    r"(?:[a-z]+\.?,? )?(?:\d\d?([-/.]) ?\d\d?\1 ?[12]\d{3}|[12]\d{3}([-/.])\d\d?\2\d\d?"
    r"|\d\d?/\d\d?/\d\d|\d\d([-.])\d\d\3\d\d|[12]\d{3}[-/]\d\d|\d\d?[-/][12]\d{3})"
)
# The order of a date's parts: Y is a year of four digits, n a shorter number, and M a month's name.
ORDERS = {
    **{"Ynn": "ymd", "YMn": "ymd", "nMY": "dmy", "nMn": "dmy", "MnY": "mdy", "Mnn": "mdy"},
    **{"nnY": "dmy", "nnn": "dmy", "Yn": "ym", "YM": "ym", "nY": "my", "MY": "my"},
    **{"nM": "dm", "Mn": "md", "M": "m"},
}


class Figure(NamedTuple):
    """An amount before its decimal mark is known."""

    digits: str  # with their separators
    marks: str  # each decimal mark under which they are well formed
    factor: Decimal | int  # the sign and the scale
    unit: str  # or currency
    part: float = 0  # the half of "2½"

    @property
    def is_ambiguous(self) -> bool:
        return len(self.marks) == 2 and ("." in self.digits or "," in self.digits)

    def value(self, decimal_mark: str | None) -> Decimal:
        mark = decimal_mark if decimal_mark and decimal_mark in self.marks else self.marks[0]
        number = Decimal(self.digits.translate(WITHOUT_GROUPS[mark]))
        if self.part:
            number += Decimal(f"{self.part:.3g}")
        return number if self.factor == 1 else number * self.factor


def amount(text: str, decimal_mark: str | None = None) -> Decimal | None:
    """The number that the whole text is. `decimal_mark` settles only "1,234" and "1.234"."""
    found = figure(text)
    return found.value(decimal_mark) if found else None


def figure(text: str) -> Figure | None:
    if not (found := AMOUNT.fullmatch(_without_remarks(text))):
        return None
    before, digits, after = found["before"], found["digits"], found["after"]
    marks = "".join([mark for mark, spelling in SPELLINGS.items() if spelling.fullmatch(digits)])
    is_phone = before == "+" and len(digits) > 9 and digits.replace(" ", "").isdigit()
    if not marks or is_phone or ("(" in before) != (")" in after):
        return None
    factor = -1 if "-" in before or after else 1
    words, currency = found["words"].split(), found["currency"] or found["last"] or ""
    if words and CURRENCY.fullmatch(words[-1]):
        currency = words.pop()
    scales = MONEY_SCALES if currency or (words == ["B"] and "." in digits) else SCALES
    if words and words[0] in scales:
        factor *= 10 ** scales[words.pop(0)]
    elif words and words[0] in ORDINAL_ENDINGS:
        words.pop(0)
    if words and not _is_unit(words, text.lstrip().partition(words[0])[0]):
        return None
    return Figure(
        digits,
        marks,
        Decimal(factor).scaleb(int(found["power"])) if found["power"] else factor,
        currency.strip(" .") or " ".join(words),
        unicodedata.numeric(found["part"]) if found["part"] else 0,
    )


def _is_unit(words: list[str], number: str) -> bool:
    """As in "12 kg" or "90 sq ft", and not "12C", "4 May", "7 Mill Lane" or "2012 Olympics"."""
    first = words[0].rstrip(".")
    if first.lower() in (*MONTHS, "am", "pm") or not (first[0].isalpha() or first[0] in "%°/"):
        return False
    if number.endswith(".") or (number[-1:].isdigit() and len(first) == 1 and first.isupper()):
        return False
    is_named = any(word[0].isupper() and word[1:2].islower() for word in words)
    return not (is_named and (len(words) > 1 or re.fullmatch(r"(19|20)\d\d\s", number)))


def period(text: str, day_first: bool | None = None) -> tuple[date, date] | None:
    """The first and last day of the day, month, quarter or year that the whole text names.

    `day_first` settles only a date such as 01/02/2024, which by default is in February.
    A day or a month without a year is in `NO_YEAR`.
    """
    if re.search(r"–\d\d$", text):  # the years 2011–12
        return None
    text = TIME_OF_DAY.sub("", _without_remarks(text).lower())
    try:
        if re.fullmatch(r"[12]\d{3}", text):
            return _months(int(text), 1, 12)
        if found := re.fullmatch(r"(?:([12]\d{3})[ -]?)?q([1-4])(?:[ -]([12]\d{3}))?", text):
            last = 3 * int(found[2])
            return _months(int(found[1] or found[3] or NO_YEAR), last - 2, last)
        if found := re.fullmatch(r"((?:19|20)\d\d)-?(\d\d)-?(\d\d)", text):
            return (day := date(*map(int, found.groups()))), day
        if not (parts := _date_parts(text, day_first)):
            return None
        year, month = parts.get("y", NO_YEAR), parts["m"]
        if "d" not in parts:
            return _months(year, month, month)
        return (day := date(year, month, parts["d"])), day
    except ValueError:  # no such day
        return None


def _date_parts(text: str, day_first: bool | None) -> dict[str, int] | None:
    shape, numbers = "", []
    for digits, word in DATE_PARTS.findall(text):
        if word in MONTHS or len(digits) in (1, 2, 4):
            shape += "M" if word else "Y" if len(digits) == 4 else "n"
            numbers.append(MONTHS[word] if word else int(digits))
        elif word not in WEEKDAYS and word not in ("of", "the"):
            return None
    if not (order := ORDERS.get(shape)) or not ("M" in shape or IN_FIGURES.fullmatch(text)):
        return None
    if shape in ("nnY", "nnn") and numbers[0] <= 12:
        month_first = numbers[1] > 12 or (day_first is False and "." not in text)
        order = "mdy" if month_first else order
    elif shape == "Mn" and re.search(r"[-'’]\d\d$", text):  # as spreadsheets write Mar-24
        order = "my"
    parts = dict(zip(order, numbers, strict=True))
    if "y" in parts and "Y" not in shape:
        parts["y"] += 2000 if parts["y"] < 69 else 1900  # as POSIX has it
    return parts


def _months(year: int, first: int, last: int) -> tuple[date, date]:
    return date(year, first, 1), date(year, last, monthrange(year, last)[1])


def seconds(text: str, minutes_first: bool = False) -> float | None:
    """Of a duration, or since midnight. `minutes_first` settles only a time such as 4:59."""
    if not (found := TIME_PARTS.fullmatch(_without_remarks(text))):
        return None
    first, second, third, fraction, half = found.groups()
    if half:
        if int(first) > 12 or (fraction and not third):
            return None
        first = int(first) % 12 + (12 if half.lower() == "p" else 0)
    elif not second:
        return None
    elif not third and (fraction or minutes_first):
        first, second, third = 0, first, second
    whole = 3600 * int(first) + 60 * int(second or 0) + int(third or 0)
    return whole + float(f"0.{fraction[1:]}" if fraction else 0)


def _without_remarks(text: str) -> str:
    if len(text) > LONGEST_VALUE:
        return ""
    text = " ".join((text if text.isascii() else text.translate(TO_ASCII)).split())
    bare = text if text[-1:].isdecimal() else TRAILING_REMARKS.sub("", text)
    return text if CURRENCY.fullmatch(bare) else bare  # the brackets of "$ (300)" are its sign
