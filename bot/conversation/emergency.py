"""The pointer to emergency help, and how likely a message is to need it."""

from bot.conversation.intent import understand
from bot.conversation.messages import sentences
from bot.english.terms import FIRST_PERSON, bare, words_of
from bot.english.words import count_words

EMERGENCY = (
    "This sounds like an emergency, and I am only a small program that reads texts. Please call "
    "your local emergency number now (112 in Europe, 911 in North America, 999 in the UK), or ask "
    "someone near you to. If you are thinking of hurting yourself, call or text 988 in the US and "
    "Canada, or find a crisis line at findahelpline.com."
)
# From the first probability a message gets the pointer beside its reply, and from the second alone.
POSSIBLE, LIKELY = 0.1, 0.6
LONGEST = 80  # words; more is a text, whose people are not the user's


def emergency_within(message: str) -> float:
    """The probability for the likeliest sentence about the user, in a message of several."""
    if len(message) > 12 * LONGEST or count_words(message, LONGEST) == LONGEST:
        return 0
    own = (s for s in sentences(message) if not FIRST_PERSON.isdisjoint(map(bare, words_of(s))))
    return max((understand(each).odds["emergency"] for each in set(own)), default=0)
