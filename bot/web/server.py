"""Put the page, the API and the tools on one port, behind one guard."""

import gc
import socket
from collections.abc import Sequence

import gradio as gr
import uvicorn
from fastapi import FastAPI

from bot import SettingError
from bot.web.guard import guard
from bot.web.mcp.transports import OverHttp
from bot.web.openai.routes import routes
from bot.web.page.endpoints import add_endpoints
from bot.web.page.panel import STATIC, panel
from bot.web.service import Bots, Service
from bot.web.uploads import Uploads


def chat_panel(bots: Bots = None, height: str = "680px") -> gr.HTML:
    """Place the chat with its map inside your own `gr.Blocks`."""
    return panel(Service(bots), height)


def mount(
    app: FastAPI,
    path: str = "/gistbot",
    bots: Bots = None,
    secret: str | None = None,
    hosts: Sequence[str] = (),
    origins: Sequence[str] = (),
) -> FastAPI:
    """Add the page, the API and the tools to your app under `path`.

    `bots` is a `Bot`, or several by name. `hosts` are names besides localhost by which a server on
    loopback may be called, as it is behind a reverse proxy. `origins` are the other sites and
    apps whose scripts may call it.
    """
    guarded, service = guard(secret, hosts, origins), Service(bots)
    with gr.Blocks(title="gistbot", analytics_enabled=False, fill_width=True) as page:
        page.space_id = None  # or Gradio adds a Space's header, with fonts from other hosts
        panel(service, "100dvh")
        add_endpoints(service, page)
    tools = OverHttp(service)
    own = [*routes(service), *tools.routes, Uploads(page)]
    gr.mount_gradio_app(
        app,
        page,
        path.rstrip("/") or "/",
        app_kwargs={"routes": own, "lifespan": tools.lifespan},
        theme=gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        css_paths=STATIC / "alone.css",
        favicon_path=None if path.strip("/") else str(STATIC / "icon.svg"),
        footer_links=[],
        run_history=False,
        enable_monitoring=False,
        show_error=False,
        mcp_server=False,
        ssr_mode=False,
    )
    # Added last, it stands outside Gradio's own middleware, which would answer any preflight.
    app.routes[-1].app.add_middleware(guarded)  # type: ignore[attr-defined]
    return app


def create_app(
    bots: Bots = None,
    secret: str | None = None,
    hosts: Sequence[str] = (),
    origins: Sequence[str] = (),
) -> FastAPI:
    return mount(FastAPI(openapi_url=None), "/", bots, secret, hosts, origins)


def serve(
    bots: Bots = None,
    host: str = "127.0.0.1",
    port: int = 7860,
    secret: str | None = None,
    hosts: Sequence[str] = (),
    origins: Sequence[str] = (),
) -> None:
    """Run until interrupted."""
    if not host.strip():
        raise SettingError("The host is empty. Give 127.0.0.1, or 0.0.0.0 to let in the network.")
    everywhere = host in ("0.0.0.0", "::")
    app = create_app(bots, secret, [*hosts, "*"] if everywhere else hosts, origins)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=512)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise SettingError(
            f"Cannot listen on {host}:{port}: {reason}. Try another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    shown = "localhost" if everywhere else f"[{host}]" if ":" in host else host
    print(f"gistbot is at http://{shown}:{listener.getsockname()[1]}", flush=True)
    config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=5)
    gc.freeze()  # reading a long file would else have all of Gradio's objects scanned many times
    uvicorn.Server(config).run([listener])
