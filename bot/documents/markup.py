"""Take out what is not wording: control characters, page furniture, tags, Markdown, timestamps."""

import html
import re
from collections import Counter
from collections.abc import Iterable

from bot.documents.excerpt import Excerpt, Part

LINE_END = re.compile(r"\r\n?|[\v\x85\u2028\u2029]")
INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff]"
)
PAGE_EDGE = re.compile(r"(?m)(?:\A|^\f).{0,120}$|^.{1,120}\n*(?=\f|\Z)")
HIDDEN = re.compile(r"(?is)<(script|style)\b(?:(?!</?\1).)*+</\1>|<!--(?:(?!<!--|-->).)*+-->")
TAG = re.compile(
    r"</?(?:(p|div|br|li|tr|h\d)|a|b|i|u|em|strong|span|img|[uo]l|sup|code)\b"
    r"(?: [^<>=]{1,99}=[^<>]{1,999})? ?/?>"
)
ENTITY = re.compile(r"&#?\w{2,8};")
CODE = re.compile(r"(?m)^ {0,3}(?:```|~~~).*\n((?:(?! {0,3}(?:```|~~~)).*\n)*+) {0,3}(?:```|~~~).*")
IMAGE = re.compile(r"!\[[^][\n]*\]\([^()\n]*\)|\[(?:\d{1,3}|edit|citation needed)\](?!\()")
LINK = re.compile(r"\[([^][\n]*)\]\([^()\s]*(?: \"[^\"\n]*\")?\)")
EMPHASIS = re.compile(r"(?<![\w*`])(\*\*|__|[*`])(?=[^\s*`])([^*`\n]{1,500}?)(?<=\S)\1(?![\w*`])")
HEADING = re.compile(r"(?m)^#{1,6} +(.*)")
RULE = re.compile(r"(?m)^ *(?:[-=*_~] ?){3,}+$")

SPEAKER = r"[^\W\d][\w.'’-]{0,24}(?: [\w.'’-]{1,24}){0,3}: "
_DATE = r"\d{1,4}[./-]\d{1,2}[./-]\d{2,4},? "
_TIME = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:\s?[AaPp][Mm])?"
# Only beside a speaker or in a subtitle: in an agenda or a log, the time is the news.
STAMP_BEFORE = re.compile(
    rf"(?m)^(?:[\[(](?:{_DATE})?{_TIME}[\])]|{_DATE}{_TIME}(?: -)?|\d+:\d\d:\d\d) (?={SPEAKER})"
    rf"|^(?:WEBVTT.*|(?:\d+\n)?{_TIME} --> .*)\n"
)
STAMP_AFTER = re.compile(
    rf"(?m)^([A-Z][\w.'-]+(?: [A-Z][\w.'-]+){{0,2}})(?: [\[(]{_TIME}[\])]:?| {{2,}}{_TIME}$)\s*"
)
OMITTED = re.compile(rf"(?m)^{SPEAKER}\W?(?:\w+ omitted|This message was deleted)\W?$")


def drop(match: re.Match) -> Iterable[Part]:
    return ()


def first_group(match: re.Match) -> Iterable[Part]:
    return [match.span(1)]


def plain_lines(text: Excerpt) -> Excerpt:
    text = Excerpt(text.text.replace("\xa0", " "), text.origin)
    return _without_page_furniture(text.sub(LINE_END, lambda _: "\n").sub(INVISIBLE, drop))


def without_markup(text: Excerpt) -> Excerpt:
    text = text.sub(HIDDEN, drop).sub(TAG, lambda tag: "\n" if tag[1] else "")
    text = text.sub(ENTITY, _character).sub(IMAGE, drop).sub(LINK, first_group)
    text = text.sub(EMPHASIS, lambda match: [match.span(2)]).sub(RULE, drop)
    text = text.sub(HEADING, lambda match: ["\n", match.span(1), "\n"])
    text = text.sub(STAMP_BEFORE, drop).sub(STAMP_AFTER, lambda match: [match.span(1), ": "])
    return text.sub(OMITTED, drop)


def _character(entity: re.Match) -> Iterable[Part]:
    character = html.unescape(entity[0])
    return [entity.span()] if character == entity[0] else [character]


def _without_page_furniture(text: Excerpt) -> Excerpt:
    """Drop running heads and page numbers: lines at a page's edge that recur but for digits."""
    if "\f" not in text.text:
        return text

    def shape(edge: re.Match) -> str:
        return re.sub(r"\d+", "0", edge[0].strip())

    counts = Counter(map(shape, PAGE_EDGE.finditer(text.text)))
    often = max(2, text.text.count("\f") / 2)
    text = text.sub(PAGE_EDGE, lambda edge: "\f" if counts[shape(edge)] >= often else [edge.span()])
    return text.sub(re.compile(r"\n?\f[\f\n]*"), lambda _: "\n")
