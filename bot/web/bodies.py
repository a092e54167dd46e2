"""Take in each request's body whole, within limits of size and time, before any route sees it."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from email.message import Message as MimeHeaders

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bot.reading.limits import MAX_FILE_BYTES
from bot.web.errors import BUSY, refusal

MAX_BODY_BYTES = 64_000_000  # the longest text, even with every character escaped
MAX_UPLOAD_BYTES = MAX_FILE_BYTES + 1_000_000
ALL_BYTES = 300_000_000  # of all the bodies that are arriving, waiting or being worked on
SMALL_BYTES = 64_000  # such a body is always let in, so that Stop works on a full server
PATIENCE = 30.0  # seconds
SLOWEST = 10_000  # bytes a second that keep the patience from running out


@dataclass(eq=False)
class Body:
    """It counts against `ALL_BYTES` while its request, or any work that this started, holds it."""

    size: int = 0
    holders: set[object] = field(default_factory=set)

    def hold(self) -> Callable[[], None]:
        """Returns how to let go, which any thread may do."""
        self.holders.add(holder := object())
        return lambda: self.holders.discard(holder)


current: ContextVar[Body] = ContextVar("body")


class Bodies:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._bodies: list[Body] = []

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        body, messages = Body(), deque[Message]()
        let_go, before = body.hold(), current.set(body)
        self._bodies = [each for each in self._bodies if each.holders] + [body]

        async def replay() -> Message:
            return messages.popleft() if messages else await receive()

        try:
            refused = await self._take(scope, receive, body, messages)
            await (refused or self._app)(scope, replay, send)
        finally:
            messages.clear()
            current.reset(before)
            let_go()

    async def _take(
        self, scope: Scope, receive: Receive, body: Body, messages: deque[Message]
    ) -> Response | None:
        headers, clock = Headers(scope=scope), asyncio.get_running_loop().time
        limit = MAX_UPLOAD_BYTES if "/component_server" in scope["path"] else MAX_BODY_BYTES
        stated, deadline, tail = int(headers.get("content-length", 0)), clock() + PATIENCE, b""
        while max(stated, body.size) <= limit:
            if messages and not messages[-1].get("more_body"):
                return None if _is_whole(headers, tail) else refusal("The form is cut short.", 400)
            try:
                async with asyncio.timeout_at(deadline):
                    messages.append(message := await receive())
            except TimeoutError:
                return refusal("The request came too slowly. Send it again.", 408)
            except asyncio.CancelledError:  # it stalled until the server shut down
                return Response(status_code=499)
            if message["type"] == "http.disconnect":
                return Response(status_code=499)
            chunk = message.get("body", b"")
            body.size, tail = body.size + len(chunk), (tail + chunk[-200:])[-200:]
            deadline = min(deadline + len(chunk) / SLOWEST, clock() + PATIENCE)
            if body.size > SMALL_BYTES and self._held() > ALL_BYTES:
                return refusal(BUSY, 429)
        return refusal(f"The request is over the limit of {limit // 10**6} MB.", 413)

    def _held(self) -> int:
        return sum(each.size for each in self._bodies if each.holders)


def _is_whole(headers: Headers, tail: bytes) -> bool:
    """A form ends with its closing boundary."""
    mime = MimeHeaders()
    mime["content-type"] = headers.get("content-type", "")
    boundary = mime.get_boundary()
    return not boundary or tail.rstrip().endswith(f"\r\n--{boundary}--".encode())
