"""What every request must pass, whichever route it is for."""

import base64
import ipaddress
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bot.documents.limits import MAX_FILE_BYTES

MAX_BODY_BYTES = 64_000_000  # the longest text, even with every character escaped
MAX_UPLOAD_BYTES = MAX_FILE_BYTES + 1_000_000

# Gradio's other routes store uploads, read server paths and fetch URLs. Nothing here needs them.
GRADIO_ROUTE = re.compile(r"/gradio_api/([^/]*)")
NEEDED = {
    "app_id",
    "call",
    "cancel",
    "component_server",
    "heartbeat",
    "info",
    "mcp",
    "queue",
    "reset",
    "openapi.json",
}


def error_body(message: str, status: int, code: str | None = None) -> dict:
    """An error in OpenAI's shape."""
    kind = "server_error" if status >= 500 else "rate_limit_error" if status == 429 else None
    return {
        "error": {
            "message": message,
            "type": kind or "invalid_request_error",
            "param": None,
            "code": code,
        }
    }


def refusal(message: str, status: int, code: str | None = None) -> JSONResponse:
    headers = {401: {"WWW-Authenticate": 'Basic realm="gistbot"'}, 429: {"Retry-After": "1"}}
    return JSONResponse(error_body(message, status, code), status, headers.get(status))


class Guard:
    def __init__(self, app: ASGIApp, secret: str | None = None, hosts: Sequence[str] = ()) -> None:
        self.app, self.secret, self.hosts = app, secret, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send) if scope["type"] == "lifespan" else None
        headers = Headers(scope=scope)
        limit = MAX_UPLOAD_BYTES if "/component_server" in scope["path"] else MAX_BODY_BYTES
        too_large = f"The request is over the limit of {limit // 10**6} MB."
        if refused := self._check(scope, headers):
            return await refused(scope, receive, send)
        if int(headers.get("content-length", 0)) > limit:
            return await refusal(too_large, 413)(scope, receive, send)
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            if (size := size + len(message.get("body", b""))) > limit:  # a body of no stated length
                raise HTTPException(413, too_large)
            return message

        await self.app(scope, counted, send)

    def _check(self, scope: Scope, headers: Headers) -> JSONResponse | None:
        host = headers.get("host", "")
        name = re.sub(r":\d+$", "", host).strip("[]").lower()
        # Another site can point its own name at 127.0.0.1, and so become "the same origin".
        local = _is_loopback((scope.get("server") or [""])[0])
        if local and not (_is_loopback(name) or name in self.hosts or "*" in self.hosts):
            return refusal("This host name is not allowed. Add it with --allow-host.", 403)
        own = (host, headers.get("x-forwarded-host"))
        if "origin" in headers and headers["origin"].partition("://")[2] not in own:
            return refusal("Pages of other origins may not use this server.", 403)
        if self.secret and not secrets.compare_digest(_offered(headers), self.secret.encode()):
            return refusal(
                "Give the secret as the API key or the password.", 401, "invalid_api_key"
            )
        route = GRADIO_ROUTE.search(scope["path"])
        if route and route[1] not in NEEDED:
            return refusal("This server has no such route.", 404)
        return None


def _offered(headers: Headers) -> bytes:
    """A program's bearer token, or the password that a browser asked its user for."""
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(value).partition(b":")[2]
    return value.encode("latin-1")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
