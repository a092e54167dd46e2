"""Refusals over HTTP, all in OpenAI's shape."""

import json

from starlette.responses import Response

BUSY = "The server is busy. Try again in a moment."
ERROR_TYPES = {429: "rate_limit_error", 500: "server_error"}
ERROR_HEADERS = {
    401: {"WWW-Authenticate": 'Basic realm="gistbot"'},
    408: {"Connection": "close"},
    429: {"Retry-After": "1"},
}


def error_body(message: str, status: int, code: str | None = None) -> dict:
    kind = ERROR_TYPES.get(status, "invalid_request_error")
    return {"error": {"message": message, "type": kind, "param": None, "code": code}}


def refusal(message: str, status: int, code: str | None = None) -> Response:
    body = json.dumps(error_body(message, status, code))
    return Response(body, status, ERROR_HEADERS.get(status), "application/json")
