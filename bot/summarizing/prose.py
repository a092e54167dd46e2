"""A summary of prose in whole sentences. The plan offers some, and the decoder picks."""

from collections.abc import Sequence

import numpy as np

from bot.documents.document import Document
from bot.documents.excerpt import Excerpt
from bot.english.sentences import ends_sentence
from bot.generation.quoting import capitalized, quote
from bot.generation.reciting import Recital
from bot.generation.request import Request
from bot.generation.search import choose, lottery
from bot.reply import Tokens
from bot.summarizing.brief import STYLES, Brief
from bot.summarizing.plan import Part, Planner
from bot.summarizing.statements import Statement, statements, unlinked
from bot.understanding.revisions import revisions

OVER = 1.7  # times its words that an article's summary may grow to with one more sentence

Chain = Sequence[Statement]


def summarize(request: Request, document: Document, body: list[Statement], brief: Brief) -> Tokens:
    parts = Planner(document, body, brief, request.decoding.min_tokens or 0).plan()
    said: list[Statement] = []
    bullet, gap = "- " if brief.style == "points" else "", ""
    for part in request.in_turn(parts):
        if part.heading:
            yield from quote(document.words(part.heading), document.text, gap and "\n\n")
            gap = "\n"
        before = len(said)
        yield from _write(request, document, part, STYLES[brief.style].task, said, gap, bullet)
        if said[before:]:
            gap = "\n" if bullet else "\n\n"


def _write(
    request: Request,
    document: Document,
    part: Part,
    task: str,
    said: list[Statement],
    gap: str,
    bullet: str,
) -> Tokens:
    """One paragraph. What it says is added to `said`."""
    indexes = [each.index for each in part.read]
    window = request.writer.opening(task, document.sentences.join(indexes))
    owners = document.sentences.owners(indexes, window.spans[:, 0])
    chance, words, points = lottery(request.decoding), 0, 0
    with request.reading(window) as advance:
        recital = Recital(window, advance, document.text)
        while not part.is_enough(words, points) and (chains := _open_chains(part, said, words)):
            looked = np.bincount(owners, recital.attention()[window.start :], len(indexes)) + 1e-4
            weights = [looked[indexes.index(c[-1].index)] * part.offered[c[-1]] for c in chains]
            ((chosen, _),) = choose(np.array(weights), request.decoding, chance)
            chain = _revised(document, chains[chosen], said)
            if gap == " " and chain[0].block.is_heading:
                gap = "\n\n"
            for number in range(len(chain)):
                before = [*said[-1:], *chain[:number]]
                sentence, is_shortened = _wording(document, before, chain[number:])
                # A change that is a point in its own right follows as the next one.
                is_point = bullet and chain[number] in part.offered and not chain[number].needs
                between = "\n" + bullet if is_point else " "
                tokens = recital.say(sentence, between if number else gap + bullet)
                yield from capitalized(tokens) if is_shortened else tokens
            said += chain
            words, points = words + sum(len(each.words) for each in chain), points + 1
            gap = "\n" if bullet else " "


def _open_chains(part: Part, said: list[Statement], words: int) -> list[Chain]:
    """What may come next: each sentence with what it leans on, unless that was just said."""
    offered = [each for each in part.offered if not any(map(each.repeats, said))]
    if part.in_order:
        last = max((each.index for each in said if each in part.offered), default=-1)
        offered = _ahead(part, [each for each in offered if each.index > last], words)
    chains = [chain for each in offered if (chain := _due(each, said))]
    chains = [chain[1:] if chain[0].block is part.heading else chain for chain in chains]
    if part.in_order or not said or part.sentences:
        return chains
    room = OVER * part.words - words
    return [chain for chain in chains if sum(len(each.words) for each in chain) <= room]


def _ahead(part: Part, left: list[Statement], words: int) -> list[Statement]:
    """The next, and those after it as long as skipping to them leaves enough to say."""
    for at, each in enumerate(left):
        rest = sum(len(later.words) for later in left[at + 1 :])
        if each is part.first or words + rest < 0.95 * part.words:
            return left[: at + 1]
    return left


def _due(each: Statement, said: Chain) -> Chain:
    """What must be said for this sentence to come next. Nothing, if it cannot come any more."""
    chain = [link for link in each.chain if not said or link not in said[-1].chain]
    if not chain or not set(chain).isdisjoint(said):
        return []
    # Several items can follow one opening line, but "it" means the sentence just before.
    needed = chain[0].needs
    return chain if not needed or needed is said[-1] or needed.introduces(chain[0]) else []


def _revised(document: Document, chain: Chain, said: Chain) -> list[Statement]:
    """A value that the text later changes never stands without the change."""
    found = list(chain)
    for index in (later for each in chain for later in revisions(document, each.index)):
        change = document.keep(statements)[index]
        if change not in said:
            links = (link for link in change.chain if link.quality or link is change)
            found += [link for link in links if link not in found and link not in said]
    return found


def _wording(document: Document, said: Chain, chain: Chain) -> tuple[Excerpt, bool]:
    """The first sentence of a chain, and whether it lost a dateline or an opening connective."""
    each, block = chain[0], chain[0].block
    sentence = document.sentences.join([each.index])
    if block.label and each.opens:
        sentence = sentence[len(block.label.text) + 1, len(sentence.text)].strip()
    if block.kind == "turn" and not (said and said[-1].block is block):
        return Excerpt.join([document.speaker(block), sentence]), False
    start, end = unlinked(sentence.text), len(sentence.text)
    if not ends_sentence(sentence.text, ".!?…:"):  # an item, or what opens a list
        mark = ":" if any(map(each.introduces, chain[1:2])) else "."
        return sentence.select([(start, len(sentence.text.rstrip(",; ")) or end), mark]), start > 0
    return sentence[start, end], start > 0
