"""Where the words of a PDF or a picture stand on their pages."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Boxes:
    """One row for each word, in the text's order."""

    spans: np.ndarray  # [words, 2] in the text
    pages: np.ndarray  # [words], from 1
    # [words, 4]: left, top, right and bottom, as shares of the page as a viewer shows it.
    edges: np.ndarray


Paged = tuple[str, Boxes | None]  # a text, with its boxes if they were asked for
