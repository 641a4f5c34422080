"""What every request passes through: a limit on its size, a check of its origin, and safe headers on the reply."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from greek_legal_code.text.files import MB

_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
]


class Guard:
    def __init__(self, app: ASGIApp, most_bytes: int) -> None:
        self._app, self._most = app, most_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, received = Headers(scope=scope), 0
        too_large = f"The request is over the limit of {self._most // MB} MB; send less at a time."

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._most:
                raise HTTPException(413, too_large)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        reply: ASGIApp = self._app
        if int(headers.get("content-length", 0)) > self._most:
            reply = JSONResponse({"detail": too_large}, 413)
        elif scope["method"] == "POST" and headers.get("sec-fetch-site") == "cross-site":
            reply = JSONResponse({"detail": "Pages of other sites may not post here; call the API from a server."}, 403)
        await reply(scope, counted, with_headers)
