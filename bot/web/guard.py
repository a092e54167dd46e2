"""What every request must pass, whichever route it is for."""

import base64
import ipaddress
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from bot.errors import SettingError
from bot.web.bodies import Bodies
from bot.web.errors import ERROR_HEADERS, refusal

# Gradio's other routes store uploads, read server paths and fetch URLs. Nothing here needs them.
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

Check = Callable[[Scope, Headers], Response | None]


def guard(
    secret: str | None, hosts: Sequence[str], origins: Sequence[str]
) -> Callable[[ASGIApp], ASGIApp]:
    """A middleware. A browser's preflight has no secret, so it is answered before that check."""
    if secret is not None and not secret.strip():
        raise SettingError("The secret is empty, so anyone could get in. Give one, or unset it.")
    names, origins = set(map(_name, hosts)), list(map(_origin, origins))

    def around(app: ASGIApp) -> ASGIApp:
        app = _checked(Bodies(app), partial(_entitled, secret))
        if origins:
            app = CORSMiddleware(
                app, origins, allow_methods=["*"], allow_headers=["*"], allow_private_network=True
            )
        return _checked(app, partial(_welcome, names, origins))

    return around


def _checked(app: ASGIApp, check: Check) -> ASGIApp:
    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await (check(scope, Headers(scope=scope)) or app)(scope, receive, send)
        elif scope["type"] == "lifespan":
            await app(scope, receive, send)

    return checked


def _welcome(
    names: set[str], origins: list[str], scope: Scope, headers: Headers
) -> Response | None:
    host = headers.get("host", "")
    # Another site can point its own name at 127.0.0.1, and so become "the same origin".
    local = _is_loopback((scope.get("server") or [""])[0])
    if local and not (_is_loopback(_name(host)) or names & {_name(host), "*"}):
        return refusal("This host name is not allowed. Add it with --allow-host.", 403)
    origin = headers.get("origin")
    if origin is None or origin in origins or "*" in origins:
        return None
    forwarded = ",".join(headers.getlist("x-forwarded-host")).split(",")
    called = {each.strip().lower() for each in (host, *forwarded)} - {""}
    # A proxy may drop the port, so an allowed name without one stands for all its ports.
    if origin.partition("://")[2] in called or _name(origin) in names & called:
        return None
    return refusal("This origin may not use the server. Add it with --allow-origin.", 403)


def _entitled(secret: str | None, scope: Scope, headers: Headers) -> Response | None:
    if secret and not any(secrets.compare_digest(it, secret.encode()) for it in _offered(headers)):
        if "text/html" in headers.get("accept", ""):  # a person, who was asked by the browser
            wrong = "That is not the password. Reload the page to try again."
            return PlainTextResponse(wrong, 401, ERROR_HEADERS[401])
        return refusal("Give the secret as the API key or the password.", 401, "invalid_api_key")
    _, is_gradios, route = scope["path"].partition("/gradio_api/")
    if is_gradios and route.partition("/")[0] not in NEEDED:
        return refusal("This server has no such route.", 404)
    return None


def _offered(headers: Headers) -> Iterator[bytes]:
    """A program's key, or the password that a browser asked its user for."""
    yield headers.get("x-api-key", "").encode("latin-1")  # a private Space takes Authorization
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            yield base64.b64decode(value).partition(b":")[2]
    else:
        yield value.encode("latin-1")


def _name(address: str) -> str:
    """The host name alone, in lower case, of a `Host` header or a URL."""
    with suppress(ValueError):
        return urlsplit(address if "://" in address else f"//{address}").hostname or address
    return address


def _origin(given: str) -> str:
    """As a browser writes it."""
    scheme, _, place = given.lower().rstrip("/").partition("://")
    if not place and scheme in ("*", "null"):
        return scheme
    if not place or "/" in place:
        raise SettingError(f"{given} is not an origin. Write it as https://app.example.com.")
    return f"{scheme}://{place.removesuffix({'http': ':80', 'https': ':443'}.get(scheme, ''))}"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
