"""The words by which a prompt that a program built is told from a person's own text."""

from bot.english.terms import word_set

# What prompts call their parts.
MATERIAL_NAMES = word_set("article content context document information passage source text")
QUESTION_NAMES = word_set("q query question")
REPLY_NAMES = word_set("answer assistant reply response summary")
HISTORY_NAMES = word_set("chat conversation history")

SUMMARY_WORDS = word_set("summarise summarize summary")
EXCHANGE_WORDS = QUESTION_NAMES | REPLY_NAMES | SUMMARY_WORDS | word_set("ai context respond user")

# How a sentence begins that says how to behave, and how any order begins.
RULE_OPENINGS = word_set("act always avoid be cite do don if keep never only read try you your")
ORDER_OPENINGS = RULE_OPENINGS | word_set(
    "answer give given please provide reply respond summarise summarize use using write"
)

# Words by which a question leans on the one before it.
BACKWARD_WORDS = word_set("and else he her him his it its she that their them then they those")
