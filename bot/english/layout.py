"""Words that show how a document is laid out: its sections, its imprint and its wrapped lines."""

import re
from typing import Literal

from bot.english.terms import PREPOSITIONS

Role = Literal["summary", "opening", "ending", "references", "contents", "aside"]
# What a heading that starts or ends with one of these says of its section.
SECTION_NAMES: dict[Role, tuple[str, ...]] = {
    "contents": ("contents", "table of contents", "list of figures", "list of tables", "index"),
    "references": ("references", "bibliography", "works cited", "footnotes", "endnotes"),
    "aside": (
        *("acknowledgments", "acknowledgements", "appendix", "see also", "further reading"),
        *("external links", "links", "revision history", "attendees", "present", "affiliation"),
    ),
    "summary": (
        *("abstract", "summary", "highlights", "overview", "key points", "key findings", "tl;dr"),
        *("takeaways", "decisions", "synopsis"),
    ),
    "ending": ("conclusion", "conclusions", "recommendations", "concluding remarks", "resolution"),
    "opening": ("introduction", "background", "preface", "purpose"),
}
RIGHTS = re.compile(
    r"(?:Copyright|©) ?(?:©|\([cC]\))? ?\d{4}|.{0,200}\bAll [Rr]ights [Rr]eserved"
    r"|.{0,300}\b[Tt]his (?:document|work|book|manual|publication|article) (?:is|may|can)\b"
    r".{0,40}\b(?:(?:re)?distributed|licen[sc]ed|reproduced|copied)\b"
)
JOINING = PREPOSITIONS | {"a", "an", "the", "and", "or"}  # no sentence of prose ends with these
