"""`summarize` and `answer` for `gradio_client`."""

from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Any

import gradio as gr

from bot import Conversation, GistbotError, Reply
from bot.documents.excerpt import encodable
from bot.reply import PULSE, facts
from bot.web.facts import notes_after
from bot.web.mcp.tools import Length, Style
from bot.web.service import Service
from bot.web.workers import Work

Call = Callable[[Conversation], Reply]


def add_endpoints(service: Service, page: gr.Blocks) -> None:
    """Inside that page's `with` block."""

    async def summarize(text: str, length: Length = "medium", style: Style = "prose") -> str:  # type: ignore[misc]
        """Stream a summary of the text."""
        ask = partial(Conversation.summarize, length=length, style=style)
        async for reply in _growing(service, text, ask):
            yield reply

    async def answer(text: str, question: str) -> str:  # type: ignore[misc]
        """Stream the words of the text that answer the question."""
        async for reply in _growing(service, text, lambda it: it.answer(question)):
            yield reply

    async def summarize_in_full(
        text: str, length: Length = "medium", style: Style = "prose", about: str = ""
    ) -> dict:
        """A summary of the text, or of one topic in it, with its notes."""
        ask = partial(Conversation.summarize, length=length, style=style, about=about or None)
        return await _in_full(service, text, ask)

    async def answer_in_full(text: str, question: str) -> dict:
        """An answer with its kind, evidence, passages and notes."""
        return await _in_full(service, text, lambda it: it.answer(question))

    for endpoint in summarize, answer, summarize_in_full, answer_in_full:
        gr.api(endpoint, concurrency_limit=None)
    page.validate_inputs = _count_inputs  # type: ignore[method-assign]


def _count_inputs(block_fn: Any, inputs: list) -> None:
    """Gradio's own check would print the values, and so a user's text, to the server's log."""
    if len(inputs) < (wanted := len(block_fn.inputs)):
        raise gr.Error(f"This call takes {wanted} values.", print_exception=False)


async def _growing(service: Service, text: str, ask: Call) -> AsyncIterator[str]:
    async for step in _steps(service, text, ask):
        yield step.text + notes_after(step) if isinstance(step, Reply) else step


async def _in_full(service: Service, text: str, ask: Call) -> dict[str, Any]:
    (reply,) = [step async for step in _steps(service, text, ask) if isinstance(step, Reply)]
    return {"reply": reply.text, **facts(reply)}


async def _steps(service: Service, text: str, ask: Call) -> AsyncIterator[str | Reply]:
    """The text so far, and last the finished reply."""

    def work() -> Work[str | Reply]:
        conversation = service.conversation()
        conversation.load(encodable(text))
        with ask(conversation) as reply:
            yield from (None if token is PULSE else reply.text for token in iter(reply.step, None))
        yield reply

    try:
        async for steps in service.workers.start(work):
            yield steps[-1]
    except GistbotError as error:
        raise gr.Error(str(error), print_exception=False) from None
