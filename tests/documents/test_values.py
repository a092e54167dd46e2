"""Amounts, dates and times as people write them."""

from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.documents.values import NO_YEAR, amount, period, seconds

AMOUNTS = {
    "1200.50": ["$1,200.50", "1.200,50 €", "1\u202f200,5", "CHF 1'200.50", "1200,50", "1.2005E+03"],
    "1200": ["1 200", "1,200", "1,200 m", "1.2k", "USD 1200", "1200 EUR", "1,200 sq ft", "1200,-"],
    "-300": ["(300)", "−300", "300-", "-$300", "$-300", "($300)", "$ (300)", "(300 €)", "(300) €"],
    "1200000": ["1.2 million", "$1.2m", "1.2M", "1.200.000", "12,00,000", "1,2 million €"],
    "12": ["12%", "12 %", "12th", "#12", "12.", "+12", "12 km/h", "£12/month", "12m", "１２"],
    "5200": ["5,200³", "5200[1]", "5200*", "5,200 (est.)", "5200 m² (56,000 sq ft)"],
    "1.234": ["1.234"],
    "0.123": ["0,123", ".123"],
    "2.5": ["2½", "02.5"],
}
NO_AMOUNTS = [
    *("RFP-1013", "555-0141", "+447700900123", "(123) 456-7890", "020 7946 0958", "21-14", "00417"),
    *("12C", "26⁴", "4 May", "9 pm", "7 Mill Lane", "1.2.3", "6, 7", "1/2", "(300", "14:30", ""),
    *("2025-02-10", "3rd Rock from the Sun", "4x4", "$", "21+", "2012 Olympics", "1,23,4"),
]


@pytest.mark.parametrize("value", AMOUNTS)
def test_amounts(value):
    assert {text: amount(text) for text in AMOUNTS[value]} == dict.fromkeys(
        AMOUNTS[value], Decimal(value)
    )


def test_codes_and_scores_are_no_amounts():
    assert [text for text in NO_AMOUNTS if amount(text) is not None] == []


def test_a_decimal_mark_settles_only_what_is_open():
    assert [amount(text, ",") for text in ("1,250", "1.250", "1.25")] == [1.25, 1250, 1.25]


@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_an_amount_with_cents_needs_no_hint(value, marks):
    assert amount(f"{value:,.2f}".translate(str.maketrans(",.", marks))) == value


@given(
    st.dates(date(1969, 1, 1), date(2068, 1, 1)),
    st.sampled_from(
        [
            *("%d %B %Y", "%b %dth, %Y", "%Y-%m-%d", "%d/%m/%y", "%d.%m.%Y", "%m/%d/%Y", "%Y%m%d"),
            *(
                "%A, %B %d, %Y",
                "%d-%b-%y",
                "%Y/%m/%d",
                "%a %d/%m/%Y",
                "the %d of %B %Y",
                "%m-%d-%y",
            ),
            *("%Y-%m-%dT09:30:00Z", "%m/%d/%Y 9:30 PM", "%d %b. %Y at 9am", "%B %d, %Y[2]"),
        ]
    ),
)
def test_a_day_in_any_spelling(day, form):
    assert period(day.strftime(form), day_first=not form.startswith("%m")) == (day, day)


@pytest.mark.parametrize(
    ("texts", "first", "last"),
    [
        (["February 2024", "2024-02", "02/2024", "Feb-24", "Feb '24"], (2024, 2, 1), (2024, 2, 29)),
        (["2024", "2024 (est.)"], (2024, 1, 1), (2024, 12, 31)),
        (["Q2 2024", "2024-Q2"], (2024, 4, 1), (2024, 6, 30)),
        (["June 2", "2nd June", "2-Jun", "Sat, June 2"], (NO_YEAR, 6, 2), (NO_YEAR, 6, 2)),
        (["Sept", "september"], (NO_YEAR, 9, 1), (NO_YEAR, 9, 30)),
        (["10/02/25", "10.2.2025"], (2025, 2, 10), (2025, 2, 10)),
    ],
)
def test_periods(texts, first, last):
    assert set(map(period, texts)) == {(date(*first), date(*last))}


def test_what_is_no_date():
    texts = "30 February 2025", "2.3.10", "22-8-4", "7-2", "2024.5", "Monday", "May Lee", "2011–12"
    assert [text for text in texts if period(text)] == []


def test_times_and_durations():
    texts = "14:30", "2:30 PM", "12 a.m.", "2:00:24", "1:02.5", "37:30", "3:1", "12"
    assert list(map(seconds, texts)) == [52200, 52200, 0, 7224, 62.5, 135000, None, None]


@given(st.text("0123456789.,-+()$€%/:'  eEkMay½²٣", max_size=12))
def test_any_text_is_a_value_or_none(text):
    value, days, time = amount(text), period(text), seconds(text)
    assert value is None or value.is_finite()
    assert days is None or days[0] <= days[1]
    assert time is None or time >= 0
