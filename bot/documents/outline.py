"""What part a section plays in its document, by its heading."""

from bot.documents.blocks import Block
from bot.english.layout import SECTION_NAMES, Role


def role(heading: Block) -> Role | None:
    text = heading.text.lower().replace("[", "(").partition("(")[0]
    name = " ".join(text.lstrip("0123456789. ").strip("*_: ").split())
    for found, names in SECTION_NAMES.items():
        if name in names or (found == "aside" and name.startswith("appendix")):
            return found
        # "References" is a whole heading, where "Summary" is often part of one.
        loose = found in ("summary", "ending", "opening") and len(name.split()) <= 6
        if loose and any(f"{name} ".startswith(f"{n} ") or name.endswith(f" {n}") for n in names):
            return found
    return None
