"""Who may call, and how much they may send."""

import hmac
import ipaddress
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from markovtext.output.answers import as_json
from markovtext.service.requests import BODY_BYTES


class Access(NamedTuple):
    """`hosts` is empty where any Host name will do, since a token is wanted."""

    hosts: list[str]
    origins: list[str]
    token: str


def is_loopback(host: str) -> bool:
    """Whether only this machine can reach an address."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def reply(answer: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    """JSON, as the commands print it."""
    return Response(
        as_json(answer).encode(errors="backslashreplace"), status, headers, "application/json"
    )


class Guard:
    """Middleware that refuses a request before any work is spent on it."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if refusal := self._refusal(scope):
            return await refusal(scope, receive, send)
        body, more = b"", True
        while more:
            message = await receive()
            body, more = body + message.get("body", b""), message.get("more_body", False)
            if len(body) > BODY_BYTES:
                return await _too_large()(scope, receive, send)
        waiting = [{"type": "http.request", "body": body}]

        async def again() -> Message:
            return waiting.pop() if waiting else await receive()

        return await self._app(scope, again, send)

    def _refusal(self, scope: Scope) -> Response | None:
        hosts, origins, token = self._access
        headers = dict(scope["headers"])
        host, origin = (
            headers.get(name, b"").decode("latin-1").lower() for name in (b"host", b"origin")
        )
        name = host.rpartition(":")[0] if host[-1:] != "]" and ":" in host else host
        if hosts and name.strip("[]") not in hosts:
            return reply({"error": "this Host name is not allowed: name it with --allow-host"}, 403)
        if origin and origin not in origins and origin not in (f"http://{host}", f"https://{host}"):
            return reply({"error": "this origin is not allowed: name it with --allow-origin"}, 403)
        if token and scope["path"].startswith("/v1") and scope["method"] != "OPTIONS":
            scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
            if scheme.lower() != b"bearer" or not hmac.compare_digest(
                given.strip(), token.encode()
            ):
                return reply(
                    {"error": "a bearer token is needed"}, 401, {"WWW-Authenticate": "Bearer"}
                )
        return _too_large() if int(headers.get(b"content-length", 0)) > BODY_BYTES else None


def origin_of(url: str) -> str:
    """An origin as browsers send it; "" if the URL has none."""
    parts = urlsplit(url.lower())
    return f"{parts.scheme}://{parts.netloc}" if parts.scheme and parts.netloc else ""


def _too_large() -> Response:
    return reply(
        {"error": f"the body is over the limit of {BODY_BYTES} bytes"}, 413, {"Connection": "close"}
    )
