"""What a question's own wording shows of the answer that it wants."""

import re

from bot.english.terms import AUXILIARIES, terms

WANTS = re.compile(
    r"(?i)\b(?:(?P<person>who|whom|whose)|(?P<place>where)"
    r"|(?P<day>when|(?:what|which) (?:year|date|time|day))"
    r"|(?P<amount>how (?:much|many|long|old|far|often|big|large|high|soon|fast|tall|heavy))"
    r"|(?P<reason>why|how(?! about))|(?P<thing>what(?! about)|which))\b"
    rf"|(?P<whether>^\W*(?:and |so |but )?(?:{'|'.join(sorted(AUXILIARIES))})(?:n.?t)?\b"
    r"(?! you (?:tell|know|find)))"
)
# A text seldom repeats these from a question.
LIGHT_VERBS = frozenset(terms("give take make need go come put use mean want happen cost say know"))
