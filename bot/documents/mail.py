"""E-mail: headers, greetings, signatures and quoted replies."""

import re
from collections.abc import Iterable

from bot.documents.excerpt import Excerpt, Part
from bot.documents.markup import drop

_FIELD = r"From|To|Cc|Bcc|Subject|Date|Sent|Reply-To|Importance|Attachments[^:\n]*"
HEADERS = re.compile(rf"(?mi)(?:^-+ ?\w+ message ?-+\n+)?(?:^(?:{_FIELD}):[ \t].*\n){{2,}}")
HEADER = re.compile(rf"(?mi)^({_FIELD}):[ \t]+(.*)")
ATTRIBUTION = re.compile(r"(?m)^[> ]*On .{5,200}(?:\n.{0,100})?wrote: *$")
QUOTED = re.compile(r"(?m)^ *>.*")
QUOTE_MARK = re.compile(r"(?m)^ *>[> ]*")
GREETING = re.compile(r"(?m)^(?:Hi|Hello|Hey|Dear|Good \w+)(?: [\w.]+){0,3}(?<!\.)[,:!]? *$")
SIGNATURE = re.compile(
    r"(?mi)^(?:\w+ )?(?:regards|sincerely|faithfully|wishes|best|thanks|cheers),"
    r" *\n+(?:.{1,60}(?:\n|\Z)){1,5}"
    r"|^Sent from my .*"
)
# How a header reads as a sentence. A bare "Date:" line would be taken for any date asked about.
SAYS = {
    "from": "This e-mail was sent and written by ",
    "to": "This e-mail was sent to ",
    "subject": "The subject of this e-mail is ",
    "date": "This e-mail was sent on ",
    "sent": "This e-mail was sent on ",
}


def is_mail(text: str) -> bool:
    return any(_is_envelope(block) for block in HEADERS.finditer(text)) or bool(
        "wrote:" in text and ATTRIBUTION.search(text)
    )


def body(text: Excerpt) -> Excerpt:
    """What the writer has to say, for a summary."""
    if is_mail(text.text):
        text = text.sub(ATTRIBUTION, drop).sub(QUOTED, drop).sub(HEADERS, drop)
    return text.sub(QUOTE_MARK, drop).sub(GREETING, drop).sub(SIGNATURE, drop)


def in_full(text: Excerpt) -> Excerpt:
    """Everything, with the headers as sentences, for questions."""
    return text.sub(QUOTE_MARK, drop).sub(HEADERS, _as_sentences)


def _is_envelope(block: re.Match) -> bool:
    return "from:" in block[0].lower()


def _as_sentences(block: re.Match) -> Iterable[Part]:
    if not _is_envelope(block):
        yield block.span()
        return
    for header in HEADER.finditer(block.string, *block.span()):
        opening = SAYS.get(header[1].lower())
        yield from (opening, header.span(2), ".\n\n") if opening else (header.span(), "\n\n")
