"""The page, the OpenAI-compatible API and the MCP tools: thin layers over `Bot`."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bot.web.server import chat_panel, create_app, mount, serve

__all__ = ["chat_panel", "create_app", "mount", "serve"]


def __getattr__(name: str) -> Any:
    """These import Gradio, which takes seconds, and which the MCP tools do without."""
    if name in __all__:
        return getattr(importlib.import_module("bot.web.server"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
