"""A web page saved as one file."""

from bot.reading import html, mail


def read(data: bytes) -> str:
    page = mail.parse(data).get_body(("html",))
    return mail.read(data) if page is None else html.page(mail.text_of(page))
