"""Where sentences start and end."""

from collections.abc import Iterator

import sentencex

CLOSING = "\"'”’)]*_"
LONGEST_LINE = 5000  # characters split at once


def split(text: str) -> Iterator[tuple[int, int]]:
    """Each sentence, without the space around it. None runs past the end of a line."""
    at = 0
    for line in text.split("\n"):
        for start, end in _boundaries(line):
            words = line[start:end]
            if stripped := words.strip():
                start += at + len(words) - len(words.lstrip())
                yield start, start + len(stripped)
        at += len(line) + 1


def _boundaries(line: str) -> Iterator[tuple[int, int]]:
    at = 0
    while at < len(line):
        end = min(at + LONGEST_LINE, len(line))
        found = sentencex.get_sentence_boundaries("en", line[at:end])
        if end < len(line) and len(found) > 1:  # the last may be unfinished
            end = at + found.pop()["start_index"]
        starts: list[int] = []
        for start in (at + each["start_index"] for each in found[1:]):
            if _is_boundary(line[starts[-1] if starts else at : start], line[start : start + 20]):
                starts.append(start)
        yield from zip([at, *starts], [*starts, end], strict=True)
        at = end


def _is_boundary(before: str, after: str) -> bool:
    """Not after a clause's number, within "typing.Self" or "U.S.", or where the wording goes on."""
    if not before.strip("0123456789(). ") or after[:1] in ",;)]":
        return False
    if before[-1].isascii() and not before[-1].isspace() and not after[0].isspace():
        return False
    word = after.lstrip().partition(" ")[0]
    return not (before.lstrip()[:1].isupper() and word.isalpha() and word.islower())


def ends_sentence(text: str, marks: str = ".!?…。") -> bool:
    return text.rstrip(CLOSING).endswith(tuple(marks))
