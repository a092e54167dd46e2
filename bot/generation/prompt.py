"""What the model reads: `<task> message <sep> context`, with a role for each piece."""

from collections.abc import Sequence

from tokenizer import CONTROLS, SEP, Tokenizer

OVERHEAD = 2  # <task> and <sep>
HISTORY = 60  # pieces of a chat's earlier turns that the shipped model was trained to see
TUNED_HISTORY = 200  # and that `gistbot train` shows a model


def recent(turns: Sequence[int], room: int) -> list[int]:
    """The end of a chat's earlier turns: as many pieces as there is room for."""
    return list(turns[max(len(turns) - max(room, 0), 0) :])


def task_piece(task: str) -> int:
    return CONTROLS.index(f"<{task}>")


def assemble(
    tokenizer: Tokenizer, task: str, message: Sequence[int], context: Sequence[int]
) -> tuple[list[int], list[int]]:
    """The ids and their roles.

    A role is 0 in the context and 2 in the message, plus 1 where the word stands in both.
    """
    ids = [task_piece(task), *message, SEP, *context]
    if not message:
        return ids, [0] * len(ids)
    asked, given = _stems(tokenizer, message), _stems(tokenizer, context)
    shared = set(asked) & set(given) - {""}
    return ids, [0, *(2 + (s in shared) for s in asked), 0, *(int(s in shared) for s in given)]


def _stems(tokenizer: Tokenizer, ids: Sequence[int]) -> list[str]:
    """For each piece, the first five case-folded letters of its word; "" outside a word."""
    words: list[list[str]] = []
    for piece in ids:
        name = tokenizer.names[piece]
        letters = name.lstrip("▁")
        if name.isalnum() and words and words[-1][0]:
            words[-1].append(letters)
        else:
            words.append([letters if letters.isalnum() else ""])
    return [stem for word in words for stem in ["".join(word).casefold()[:5]] * len(word)]
