"""A loaded checkpoint: its tokenizer, its engine, and the windows that it can read."""

from bot.checkpoint.folder import Checkpoint
from bot.documents.excerpt import Excerpt
from bot.errors import TextError
from bot.generation.engine import Engine
from bot.generation.prompt import OVERHEAD
from bot.generation.rules import Rules
from bot.generation.window import Window

SENTENCE_ENDS = (".", "?", "!", '."', '?"', '!"')


class Writer:
    """A checkpoint, ready to write. It keeps nothing about any request."""

    def __init__(self, checkpoint: Checkpoint, threads: int | None = None) -> None:
        self.config, self.skills = checkpoint.config, checkpoint.skills
        self.tokenizer = checkpoint.tokenizer()
        self.engine = Engine(checkpoint, threads)
        self.room = self.config.window - OVERHEAD  # for the message and the context together
        names = enumerate(self.tokenizer.names)
        self.sentence_ends = frozenset(i for i, name in names if name.endswith(SENTENCE_ENDS))

    def window(self, task: str, context: Excerpt, message: str = "") -> Window:
        window = Window(self.tokenizer, task, message, context)
        if len(window.ids) > self.config.window:
            raise TextError(
                f"That message is too long: this model reads {self.room} pieces at once. "
                "Send a shorter one."
            )
        return window

    def free_rules(self) -> Rules:
        """No rules but the checkpoint's own."""
        return Rules(self.skills.longest_reply, no_repeat=self.skills.no_repeat)
