"""`summarize` and `answer`, as streaming Gradio endpoints and as MCP tools."""

from collections.abc import AsyncIterator, Callable, Generator
from typing import Literal

import gradio as gr

from bot import Bot, Document, GistbotError, Reply
from bot.web.service import Service

Length = Literal["short", "medium", "long"]
Style = Literal["prose", "points", "headline"]


def add_endpoints(service: Service) -> None:
    """Inside a `gr.Blocks`. Each yield is the reply so far."""

    async def summarize(text: str, length: Length = "medium", style: Style = "prose") -> str:  # type: ignore[misc]
        """Stream a summary of the text."""
        async for reply in _growing(
            service, text, lambda bot, it: bot.summarize(it, length, style)
        ):
            yield reply

    async def answer(text: str, question: str) -> str:  # type: ignore[misc]
        """Stream the words of the text that answer the question."""
        async for reply in _growing(service, text, lambda bot, it: bot.answer(it, question)):
            yield reply

    for endpoint in summarize, answer:
        gr.api(endpoint, concurrency_limit=None)


def mcp_tools(service: Service) -> gr.Blocks:
    """The same two, outside Gradio's queue.

    Its MCP server reaches a queued function over HTTP, at whatever host the caller's headers name.
    """

    async def summarize(text: str, length: Length = "medium", style: Style = "prose") -> str:
        """Summarize a text of any length, on the server's own CPU.

        Args:
            text: The whole text itself, not a path or a URL.
            length: short, medium or long.
            style: prose, points for a list of key points, or headline.
        """
        steps = _growing(service, text, lambda bot, it: bot.summarize(it, length, style))
        return ["", *[reply async for reply in steps]][-1]

    async def answer(text: str, question: str) -> str:
        """Answer a question with the text's own words, or say that the text does not.

        Args:
            text: The whole text itself, not a path or a URL.
            question: One question about the text.
        """
        steps = _growing(service, text, lambda bot, it: bot.answer(it, question))
        return ["", *[reply async for reply in steps]][-1]

    with gr.Blocks(analytics_enabled=False) as blocks:
        for tool in summarize, answer:
            gr.api(tool, queue=False)
    return blocks


async def _growing(
    service: Service, text: str, ask: Callable[[Bot, Document], Reply]
) -> AsyncIterator[str]:
    def work() -> Generator[str, None, None]:
        bot, document = service.bots[service.name(None)], service.conversation().load(text)
        with ask(bot, document) as reply:
            yield from (reply.text for _ in reply)

    try:
        async for steps in service.workers.start(work):
            yield steps[-1]
    except GistbotError as error:
        raise gr.Error(str(error), print_exception=False) from None
