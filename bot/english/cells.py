"""The words that stand in dates and amounts, and those that label them in a table."""

import re

# The standard library's names follow the locale.
MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = {name[:n]: month for month, name in enumerate(MONTH_NAMES, 1) for n in (3, 4, None)}
WEEKDAYS = {name[:n] for name in DAY_NAMES for n in (3, 4, 5, None)}

# Powers of ten. The short ones count only after a currency: "5m" is a length, and "$5m" is not.
SCALES = {
    **dict.fromkeys(("k", "K", "thousand", "Thousand"), 3),
    **dict.fromkeys(("M", "mn", "million", "Million"), 6),
    **dict.fromkeys(("bn", "billion", "Billion"), 9),
    **dict.fromkeys(("tn", "trillion", "Trillion"), 12),
}
MONEY_SCALES = SCALES | {"m": 6, "MM": 6, "b": 9, "B": 9, "T": 12}
CURRENCY_NAMES = (
    *("USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "NZD", "CNY", "RMB", "HKD", "SGD", "INR"),
    *("SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "BRL", "MXN", "ZAR", "AED", "KRW", "Rs", "kr"),
)
ORDINAL_ENDINGS = ("st", "nd", "rd", "th")

NO_VALUE = {"n/a", "na", "n.a.", "#n/a", "nan", "null", "none", "unknown", "tba", "tbc", "tbd"}
# The name of a column whose digits are dialled or posted, and never added up.
CODES_NAME = re.compile(
    r"(?i)(?<!\S)(?:(?:tele)?phone|tel|mobile|fax|zip|postcode)(?: number| no\.| code)*$"
)
SUM_LABELS = {"total", "totals", "subtotal", "subtotals", "sum"}
MEAN_LABELS = {"average", "averages", "avg", "mean"}
VALUE_HEADINGS = {"value", "detail", "description", "information", "answer", "note", "result"}
