"""Dates and times, as mail and chat programs write them."""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta, timezone

from bot.documents.values import period
from bot.english.cells import MONTHS, ORDINAL_ENDINGS, WEEKDAYS

_MONTH = rf"(?i:{'|'.join(MONTHS)})\b\.?"
_WEEKDAY = rf"(?i:{'|'.join(WEEKDAYS)}|today|yesterday)\b"
_NUMERIC = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{2,4}\.?"
_DAY = rf"\d\d?(?:{'|'.join(ORDINAL_ENDINGS)}|\.)?"
_SPELLED = rf"(?:{_DAY}[ -]{_MONTH}|{_MONTH} +{_DAY}(?![\d:]))(?:,? +\d{{4}}|-\d{{2,4}})?"
_HALF = r"(?:\s?[AaPp]\.?\s?[Mm]\b\.?)"
DATE = rf"(?:(?:{_WEEKDAY},? )?(?:{_NUMERIC}|{_SPELLED}|\d\d?/\d\d?)|{_WEEKDAY})"
TIME = rf"\d\d?:\d\d(?::\d\d)?(?:[.,]\d{{1,6}})?{_HALF}?(?:Z| ?(?:UTC|GMT)?[+-]\d\d:?\d\d| UTC)?"
# After a date in figures, a phone's language may add words to the time, or write it with a dot.
_LOCAL = rf"{_NUMERIC},?\s[^\d\s]{{0,6}}\s?\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s[^\d\]:-]{{1,12}}?)??"
DATED = rf"(?:{_LOCAL}(?=\]| - )|{DATE},?(?:T| at | +){TIME}|{TIME}, {_NUMERIC})"
STAMP = rf"(?:{DATED}|{TIME})"

CLOCK = re.compile(
    rf"(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?(?P<half>{_HALF})?"
    r"(?:,? ?(?:GMT|UTC)?(?P<zone>[+-]\d\d):?(?P<part>\d\d))?"
)
DAY = re.compile(rf"\b(?:{_NUMERIC}|{_SPELLED})")


def moments(stamps: Sequence[str]) -> list[datetime | None]:
    """03/04 is read in whichever way puts the dates closest together."""

    def spread(read: list[datetime | None]) -> int:
        days = [each.toordinal() for each in read if each] or [0]
        return max(days) - min(days)

    readings = ([_moment(stamp[:200], first) for stamp in stamps] for first in (True, False))
    return min(readings, key=spread)


def _moment(stamp: str, day_first: bool) -> datetime | None:
    day = DAY.search(CLOCK.sub("", stamp))
    if not day or not (days := period(day[0], day_first)):
        return None
    if not (clock := CLOCK.search(stamp)):
        return datetime.combine(days[0], time())
    hour, zone = int(clock["hour"]), None
    if clock["half"]:
        hour = hour % 12 + (12 if "p" in clock["half"].lower() else 0)
    try:
        if hours := clock["zone"]:
            zone = timezone(timedelta(hours=int(hours), minutes=int(hours[0] + clock["part"])))
        return datetime.combine(days[0], time(hour, int(clock["minute"])), zone)
    except ValueError:  # no such time
        return None
