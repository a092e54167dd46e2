"""A mailbox: one e-mail after another."""

import re

from bot.reading import mail
from bot.reading.limits import check_length

# The standard `mailbox` module reads only from a path, and also splits at a sentence's "From ".
ENVELOPE = re.compile(rb"(?m)^From .*\n(?=[\w-]+:)")
QUOTED_FROM = re.compile(rb"(?m)^>(>*From )")


def read(data: bytes) -> str:
    messages = []
    length = 0
    for source in filter(bytes.strip, ENVELOPE.split(data)):
        messages.append(text := mail.read(QUOTED_FROM.sub(rb"\1", source)))
        check_length(length := length + len(text))
    return f"\n\n{mail.NEXT_MESSAGE}\n\n".join(messages)
