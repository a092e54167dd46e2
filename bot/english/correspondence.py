"""The set phrases of letters, mail and chat programs."""

import re

from bot.english.terms import word_set

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MAIL_FIELDS = word_set("from to cc bcc subject date sent reply-to importance attachments")

GREETING = re.compile(r"(?:Hi|Hello|Hey|Dear|Good \w+),?(?: [\w.]+){0,3}(?<!\.)[,:!]?$")
_CLOSING = r"(?:\w+ ){0,2}(?:regards|sincerely|faithfully|wishes|best|thanks|thank you|cheers)"
CLOSING = re.compile(rf"(?i){_CLOSING}(?: \w+){{0,2}}[,.!]*$")
POSTSCRIPT = re.compile(r"(?i)p\.? ?p?\.?s\b")
FORWARD = re.compile(r"(?i)\W*(?:begin |end )?(?:forwarded|original) message\W*$")
WROTE = r"wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev"
SENT_FROM = re.compile(r"Sent from (?:my|\w+ for) |Get Outlook for ")
# What a company or a mailing list adds to the foot of a mail.
MAIL_FOOTER = re.compile(
    r"(?i)\bthis (?:e-?mail|message|communication|transmission)\b.{0,120}"
    r"\b(?:confidential|privileged|intended (?:only|solely|recipient)|virus|subscribed)"
    r"|\bnot the intended recipient|\bbefore printing\b|\bto unsubscribe\b|^unsubscribe\b"
    r"|/listinfo\b|^\S+ mailing list$|\battachment was scrubbed|^-+ next part -+"
)
