"""The socket, and uvicorn on it."""

import ipaddress
import socket

import uvicorn
from fastapi import FastAPI

from rdr.errors import RdrError


def listen(host: str, port: int) -> socket.socket:
    """Take the port before the slow work, so that a busy one is reported at once."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise RdrError(f"cannot listen on {host}, port {port}: {reason}. Try another --port or --host") from None


def is_private(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = "localhost" if ipaddress.ip_address(host).is_unspecified else f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}/"


def run(app: FastAPI, listener: socket.socket) -> None:
    # Accepted sockets inherit this. Without it, asyncio's own loop holds back each answer's body for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=5)
    uvicorn.Server(config).run([listener])
