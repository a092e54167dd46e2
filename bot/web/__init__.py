"""The page, the OpenAI-compatible API and the MCP tools: thin layers over `Bot`."""

from bot.web.page import chat_panel
from bot.web.server import create_app, mount, serve

__all__ = ["chat_panel", "create_app", "mount", "serve"]
