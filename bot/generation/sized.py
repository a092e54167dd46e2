"""A text's sentences in a model's own pieces, each short enough for its window."""

import numpy as np

from bot.documents.excerpt import Excerpt
from bot.documents.sentences import Sentences
from tokenizer import Tokenizer

LONGEST = 160  # pieces


class Sized(Sentences):
    def __init__(self, text: Excerpt, tokenizer: Tokenizer, room: int) -> None:
        longest = min(LONGEST, room // 2)
        super().__init__(text, lambda sentence: len(tokenizer.ids(sentence)) > longest)
        self.ids = [np.array(tokenizer.ids(self[i]), np.int32) for i in range(len(self))]
        # Pieces that each takes in a window, with the line break before it.
        self.sizes = np.array([len(ids) + self.starts_line(i) for i, ids in enumerate(self.ids)])
        self._tokenizer = tokenizer

    def fits(self, room: int) -> bool:
        """Whether all of the text, as it was given, has at most so many pieces."""
        # A long text is not encoded once more to learn that.
        return self.sizes.sum() <= 2 * room and len(self._tokenizer.ids(self.text.text)) <= room
