"""Chat with a text on your own CPU, and see which words each reply came from."""

from bot.bot import Bot
from bot.conversation.conversation import Conversation
from bot.documents.document import Document
from bot.errors import CheckpointError, FileError, GistbotError, SettingError, TextError
from bot.generation.decoding import Decoding
from bot.reading.files import read
from bot.reply import Evidence, Passage, Reply, Token

__all__ = [
    "Bot",
    "CheckpointError",
    "Conversation",
    "Decoding",
    "Document",
    "Evidence",
    "FileError",
    "GistbotError",
    "Passage",
    "Reply",
    "SettingError",
    "TextError",
    "Token",
    "read",
]
