"""Outlook's MSG files, read as the e-mail that each stands for."""

import io
from email.message import EmailMessage
from email.utils import format_datetime
from typing import Any

from oxmsg import Message

from bot.reading import mail, markdown

# Properties, by their numbers in Microsoft's MS-OXPROPS.
RECIPIENT_TYPE, DISPLAY_NAME, RICH_TEXT = 0x0C15, 0x3001, 0x1009
TO, CC = 1, 2


def read(data: bytes) -> str:
    saved = Message.load(io.BytesIO(data))
    headers = {
        "From": saved.sender,
        "To": _recipients(saved, TO),
        "Cc": _recipients(saved, CC),
        "Subject": saved.subject,
        "Date": saved.sent_date and format_datetime(saved.sent_date),
    }
    lines = (f"{key}: {markdown.line(value)}" for key, value in headers.items() if value)
    # The HTML comes first, since only that shows what is struck out.
    page, text = saved.html_body, saved.body
    message = EmailMessage()
    message.set_content((page or text or "").replace("\0", ""), "html" if page else "plain")
    unread = [f"the attachment {_name(attachment)}" for attachment in saved.attachments]
    if not (page or text) and saved.properties.binary_prop_value(RICH_TEXT):
        unread.insert(0, "its body, which is stored only as rich text")
    return markdown.join(["\n".join(lines), *mail.blocks(message), *map(markdown.not_read, unread)])


def _recipients(saved: Any, kind: int) -> str:
    own = (r for r in saved.recipients if r.properties.int_prop_value(RECIPIENT_TYPE) == kind)
    return ", ".join(map(_address, own))


def _address(recipient: Any) -> str:
    name, address = recipient.name, recipient.email_address
    has_both = "@" in address and name not in ("", address)
    return f"{name} <{address}>" if has_both else name or address


def _name(attachment: Any) -> str:
    name = attachment.file_name or attachment.properties.str_prop_value(DISPLAY_NAME)
    return name or "of no name"
