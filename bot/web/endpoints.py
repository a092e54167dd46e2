"""`summarize` and `answer` for `gradio_client`."""

from collections.abc import AsyncIterator, Callable
from typing import Any

import gradio as gr

from bot import Conversation, GistbotError, Reply
from bot.reply import PULSE
from bot.web.facts import facts, notes_after
from bot.web.service import Service
from bot.web.tools import Length, Style
from bot.web.workers import Work


def add_endpoints(service: Service) -> None:
    """Inside a `gr.Blocks`. Each yield is the reply so far."""

    async def summarize(  # type: ignore[misc]
        text: str,
        length: Length = "medium",
        style: Style = "prose",
        about: str = "",
        details: bool = False,
    ) -> str | dict:
        """Stream a summary of the text. With `details`, the last result is a dict."""
        async for reply in _growing(
            service,
            text,
            lambda it: it.summarize(length=length, style=style, about=about or None),
            details,
        ):
            yield reply

    async def answer(text: str, question: str, details: bool = False) -> str | dict:  # type: ignore[misc]
        """Stream the words of the text that answer. With `details`, the last result is a dict."""
        async for reply in _growing(service, text, lambda it: it.answer(question), details):
            yield reply

    for endpoint in summarize, answer:
        gr.api(endpoint, concurrency_limit=None)


async def _growing(
    service: Service, text: str, ask: Callable[[Conversation], Reply], details: bool
) -> AsyncIterator[Any]:
    def work() -> Work[str | dict]:
        conversation = service.conversation()
        conversation.load(text.encode(errors="replace").decode())  # JSON allows lone surrogates
        with ask(conversation) as reply:
            yield from (None if token is PULSE else reply.text for token in iter(reply.step, None))
        yield {"reply": reply.text, **facts(reply)} if details else reply.text + notes_after(reply)

    try:
        async for steps in service.workers.start(work):
            yield steps[-1]
    except GistbotError as error:
        raise gr.Error(str(error), print_exception=False) from None
