"""Put a task to the model: the join between a window, the engine and the decoding loop."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from bot.checkpoint import Checkpoint
from bot.errors import TextError
from bot.excerpt import Excerpt
from bot.generation.decoding import Decoding
from bot.generation.engine import Engine
from bot.generation.prompt import OVERHEAD
from bot.generation.rules import Rules
from bot.generation.search import Step, search
from bot.generation.window import Window
from bot.reply import Status, Tokens
from tokenizer import EOS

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

    def steps(
        self, window: Window, decoding: Decoding, rules: Rules, status: Status
    ) -> Generator[Step, None, None]:
        """Run the decoding loop under the task's rules, as far as the caller's settings allow."""
        rules = replace(rules, excused=window.copies)
        if (least := decoding.min_tokens) is not None:
            rules = replace(rules, min_pieces=max(least, 1), max_pieces=rules.max_pieces + least)
        if decoding.no_repeat is not None:
            rules = replace(
                rules,
                no_repeat=decoding.no_repeat,
                sentence_ends=frozenset(),
                excused=window.spells,
            )
        status.usage.prompt_tokens += len(window.ids)
        with self.engine.read(window.ids, window.roles, decoding.beams or 1) as advance:
            yield from search(advance, decoding, rules)

    def write(self, window: Window, decoding: Decoding, rules: Rules, status: Status) -> Tokens:
        """Stream the tokens of one window, and note in `status` if a limit ended it."""

        def watched() -> Generator[Step, None, None]:
            for step in steps:
                yield step
            status.cut_short |= step.piece != EOS

        with closing(self.steps(window, decoding, rules, status)) as steps:
            yield from window.tokens(watched())

    def free_rules(self) -> Rules:
        """No rules but the checkpoint's own."""
        return Rules(self.skills.longest_reply, no_repeat=self.skills.no_repeat)
