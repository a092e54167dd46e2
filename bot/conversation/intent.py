"""What a message asks for, and the grammar of the form in which the intent model writes that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from bot.english.terms import name_in_words, terms
from bot.understanding.forms import intent_model, spaced, tokens_of

HELP_TOPICS = ("use", "privacy", "files", "limits", "languages", "map", "identity")
# Each kind of request, and its groups of options. It takes at most one option of each group.
GRAMMAR: dict[str, list[tuple[str, ...]]] = {
    "question": [("follows", "else", "list")],
    "summary": [
        ("points", "headline"),
        ("short", "long"),
        ("words", "sentences"),
        ("all", "text"),
        ("page", "speaker", "topic"),
        ("to",),
    ],
    "minutes": [("decisions", "tasks", "open"), ("speaker",)],
    "help": [HELP_TOPICS],
    "emergency": [("question",)],
    "compare": [("and",)],
    **{kind: [] for kind in ("mentions", "files", "part", "shorter", "longer", "continue")},
    **{kind: [] for kind in ("source", "sure", "retell", "suggest", "read", "chat", "text")},
}
QUESTIONS = ("question", "minutes", "compare", "mentions", "files", "part")  # get an answer
# Words of the message follow these kinds, and these options.
QUOTING_KINDS = ("compare", "mentions", "files", "part")
QUOTING_OPTIONS = ("words", "sentences", "text", "page", "to", "speaker", "topic", "and")
MOST_NAMES = 3

Odds = dict[str, float]


@dataclass(frozen=True)
class Intent:
    kind: str
    # Each option, and the kind itself if it quotes, with the message's words that follow it.
    details: dict[str, str] = field(default_factory=dict)
    odds: Odds = field(default_factory=dict, compare=False)  # of each kind
    written: str = field(default="", compare=False)


def likeliest(odds: Odds) -> str:
    return max(odds, key=odds.__getitem__)


def prompt(message: str, texts: Sequence[str], speakers: Sequence[str]) -> tuple[list[str], str]:
    """The model is told those names of texts and of speakers that share a word with the message."""
    asked, context = set(terms(message)), "message"
    for label, names in ("text", texts), ("speaker", speakers):
        named = [name for name in names if asked.intersection(terms(name_in_words(name)))]
        context += "".join(f" ; {label} {spaced(name_in_words(n))}" for n in named[:MOST_NAMES])
    return tokens_of(message)[0], context


def understand(
    message: str,
    texts: Sequence[str] = (),
    speakers: Sequence[str] = (),
    decide: Callable[[Odds], str] = likeliest,
) -> Intent:
    """`decide` picks the kind, given the model's odds."""
    spans = tokens_of(message)[1] or [(0, 0)]
    with intent_model().read(*prompt(message, texts, speakers)) as form:

        def quoted() -> str:
            run = form.copy()
            return message[spans[run[0]][0] : spans[run[-1]][1]]

        odds = form.odds(*GRAMMAR)
        kind = form.write(decide(odds))
        details = {kind: quoted()} if kind in QUOTING_KINDS else {}
        for option in form.options(*GRAMMAR[kind]):
            details[option] = quoted() if option in QUOTING_OPTIONS else ""
        return Intent(kind, details, odds, form.written)
