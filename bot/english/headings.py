"""The names that writers give to the usual sections of a document."""

from typing import Literal

Role = Literal["summary", "opening", "ending", "references", "contents", "aside"]
# What a heading that starts or ends with one of these says of its section.
ROLES: dict[Role, tuple[str, ...]] = {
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
