"""Dates and times, as mail and chat programs write them."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone

from bot.english.correspondence import MONTHS

MONTH = rf"(?i:(?:{'|'.join(MONTHS)})[a-z]{{0,6}}\.?)"
CLOCK = re.compile(
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?(?:\s?(?P<half>[AaPp])\.? ?[Mm]\b\.?)?"
    r"(?:,? ?(?:GMT|UTC)?(?P<zone>[+-]\d\d):?(?P<part>\d\d))?"
)
NUMERIC = re.compile(r"(\d{1,4})[./-](\d\d?)[./-](\d{2,4})")
SPELLED = re.compile(
    rf"(?:\b(\d\d?)(?:\w\w|\.)?[ -])?\b({MONTH})(?(1)| +(\d\d?)(?!\d)).*?\b(\d{{4}})\b"
)


def moments(stamps: Sequence[str]) -> list[datetime | None]:
    """03/04 is read in whichever way makes the most dates, and puts them closest together."""

    def misfit(read: list[datetime | None]) -> tuple[int, int]:
        days = [each.toordinal() for each in read if each] or [0]
        return read.count(None), max(days) - min(days)

    readings = ([_moment(stamp, day_first) for stamp in stamps] for day_first in (True, False))
    return min(readings, key=misfit)


def _moment(stamp: str, day_first: bool) -> datetime | None:
    stamp = stamp[:200]
    if found := NUMERIC.search(stamp):
        first, second, third = map(int, found.groups())
        day, month, year = (first, second, third) if day_first else (second, first, third)
        if first > 31:
            year, month, day = first, second, third
    elif found := SPELLED.search(stamp):
        day, year = int(found[1] or found[3]), int(found[4])
        month = MONTHS.index(found[2][:3].casefold()) + 1
    else:
        return None
    try:
        moment = datetime(year + 2000 if year < 100 else year, month, day)
        if not (clock := CLOCK.search(stamp)):
            return moment
        hour = int(clock["hour"])
        if clock["half"]:
            hour = hour % 12 + (12 if clock["half"] in "Pp" else 0)
        if zone := clock["zone"]:
            offset = timedelta(hours=int(zone), minutes=int(zone[0] + clock["part"]))
            moment = moment.replace(tzinfo=timezone(offset))
        return moment.replace(hour=hour, minute=int(clock["minute"]))
    except ValueError:
        return None
