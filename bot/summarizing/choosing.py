"""Take the sentence that adds most for its length, again and again."""

import heapq
from collections import Counter

from bot.documents.blocks import Block
from bot.summarizing.statements import Statement
from bot.summarizing.weights import W, features, importance

Sections = dict[Block | None, list[Statement]]


class Chooser:
    """Takes the sentence that adds most for its length, again and again."""

    def __init__(self, weights: dict[Statement, float], headings: list[Statement]) -> None:
        self._weights, self._worth = weights, importance(weights, headings)
        self._taken: set[Statement] = set()
        self._features = {each: features(each) for each in weights}

    def opening(self) -> Statement:
        """Of the first sentences, the one that best says what the text is."""
        first = sorted(self._weights, key=lambda each: each.index)[:40]
        fading = {each: self._gain(each) * W["first"] ** at for at, each in enumerate(first)}
        return self._take(max(fading, key=fading.__getitem__))

    def choose(self, among: list[Statement], words: float, sections: Sections) -> list[Statement]:
        section_of = {each: name for name, held in sections.items() for each in held}
        used: Counter[Block | None] = Counter()

        def gain(each: Statement) -> float:
            return self._gain(each) * (
                W["spread"] ** used[section_of[each]] if len(sections) > 2 else 1
            )

        # A gain only ever falls, so one that is still the best when worked out again is the best.
        queue = [(-gain(each), each.index, each) for each in among]
        heapq.heapify(queue)
        chosen = []
        while queue and words > 0:
            _, index, each = heapq.heappop(queue)
            if not (now := gain(each)):
                continue
            if queue and now < -queue[0][0]:
                heapq.heappush(queue, (-now, index, each))
                continue
            words -= sum(len(link.words) for link in each.chain if link not in self._taken)
            used[section_of[each]] += 1
            chosen.append(self._take(each))
        return chosen

    def _gain(self, each: Statement) -> float:
        if each in self._taken or self._repeats(each):
            return 0
        new = [link for link in each.chain if link not in self._taken]
        held = set().union(*(self._features.get(link, ()) for link in new))
        worth = sum([self._worth.get(feature, 0) for feature in held])
        cost = (5 + sum(len(link.words) for link in new)) ** W["cost"]
        return (
            worth
            / cost
            * self._weights[each] ** W["prior"]
            * W["chain"] ** (len(new) - 1)
            * each.quality
        )

    def _repeats(self, each: Statement) -> bool:
        mine = set(each.terms)
        return any(
            len(mine.intersection(other.terms))
            > 0.7 * min(len(mine), max(len(set(other.terms)), 6))
            for other in self._taken
        )

    def _take(self, each: Statement) -> Statement:
        for link in set(each.chain) - self._taken:
            self._taken.add(link)
            for feature in features(link) & self._worth.keys():
                self._worth[feature] *= W["fade"]
        return each
