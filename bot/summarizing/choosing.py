"""Take the sentence that adds most for its length, again and again."""

import heapq
import math
from collections import Counter

from bot.documents.blocks import Block
from bot.summarizing.statements import Statement
from bot.summarizing.weights import features, importance

Sections = dict[Block | None, list[Statement]]

FADE = 0.4  # what is left of a term's worth once it has been said
SPREAD = 0.75  # and of a section's, with each sentence taken from it
LATER = 0.7  # and of a sentence's chance to open the summary, with each that stands before it
LEANING = 0.8  # for each sentence that must come with it
LENGTH = 0.8  # the power of its words by which a sentence's worth is divided


class Chooser:
    def __init__(self, weights: dict[Statement, float], title: list[str]) -> None:
        self._weights, self._worth = weights, importance(weights, title)
        self._taken: dict[Statement, None] = {}

    def opening(self) -> Statement:
        """Of the first sentences, the one that best says what the text is."""
        first = list(self._weights)[:40]
        chances = {each: self.gain(each) * LATER**at for at, each in enumerate(first)}
        return self._take(max(chances, key=chances.__getitem__))

    def choose(self, sections: Sections, words: float, most: int | None = None) -> list[Statement]:
        """So many words or sentences of these sections, the best first."""
        used: Counter[Block | None] = Counter()
        spread = SPREAD if len(sections) > 2 else 1
        # A gain only ever falls, so one that is still the best when worked out again is the best.
        queue = [
            (-self.gain(each), each.index, each, name)
            for name, held in sections.items()
            for each in held
        ]
        heapq.heapify(queue)
        chosen: list[Statement] = []
        while queue and words > 0 and len(chosen) != most:
            _, index, each, name = heapq.heappop(queue)
            now = self.gain(each) * spread ** used[name]
            if queue and now < -queue[0][0]:
                heapq.heappush(queue, (-now, index, each, name))
            elif now and not any(map(each.repeats, self._taken)):
                words -= sum(len(link.words) for link in each.chain if link not in self._taken)
                used[name] += 1
                chosen.append(self._take(each))
        return chosen

    def gain(self, each: Statement) -> float:
        if each in self._taken:
            return 0
        new = [link for link in each.chain if link not in self._taken]
        worth = math.fsum(
            [self._worth.get(feature, 0) for feature in set().union(*map(features, new))]
        )
        cost = (5 + sum(len(link.words) for link in new)) ** LENGTH
        return worth / cost * self._weights[each] * each.quality * LEANING ** (len(new) - 1)

    def _take(self, each: Statement) -> Statement:
        for link in (link for link in each.chain if link not in self._taken):
            self._taken[link] = None
            for feature in features(link) & self._worth.keys():
                self._worth[feature] *= FADE
        return each
