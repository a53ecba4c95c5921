"""Checks each request's host, origin and key, and sets the security headers."""

import base64
import hashlib
import secrets
from collections.abc import Collection
from datetime import timedelta
from urllib.parse import quote

from flask import Flask, redirect, request
from werkzeug import Response

from regnal.export.maps.drawing import STYLE

_MAP_STYLE = base64.b64encode(hashlib.sha256(STYLE.encode()).digest()).decode()
_HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self'; style-src 'self' 'sha256-{_MAP_STYLE}'; "
        "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # with no-referrer, a form would send `Origin: null`
}


def guard(app: Flask, key: str, hosts: Collection[str], port: int) -> None:
    cookie = f"regnal-{port}"  # a browser shares cookies between ports
    known = {f"{host}:{port}".removesuffix(":80") for host in hosts}

    def is_key(given: str) -> bool:
        return secrets.compare_digest(given.encode(), key.encode())

    @app.before_request
    def admit() -> Response | None:
        if request.headers.get("Host", "").lower() not in known:
            return _refused(400, "Regnal does not answer to that name; use the address it printed.")
        is_reading = request.method in ("GET", "HEAD")
        if not is_reading and _is_from_elsewhere():
            return _refused(403, "Regnal takes changes only from its own page.")
        if is_reading and is_key(request.args.get("key", "")):
            response = redirect(quote(request.path), 303)  # so that it leaves the address bar
            response.set_cookie(cookie, key, timedelta(days=30), httponly=True, samesite="Lax")
            return response
        if not is_key(request.cookies.get(cookie, "")):
            return _refused(403, "Open the whole address that `regnal serve` printed, key and all.")
        return None

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response


def _is_from_elsewhere() -> bool:
    """Whether another site sent it. Over plain HTTP, a browser may send only Origin."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site != "same-origin"
    own = f"http://{request.host}"
    return request.headers.get("Origin", own) != own


def _refused(status: int, reason: str) -> Response:
    return Response(reason, status, mimetype="text/plain")
