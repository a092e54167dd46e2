"""The words by which a prompt that a program built is told from a person's own text."""

import re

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

# The labels in a chat that a prompt shows, and the order to make one question of that chat.
ROLE_LABEL = re.compile(r"(?im)^[ \t]*(?:(user|human)|assistant|ai|system):(?=\s|$)")
FOLLOW_UP_LABEL = re.compile(r"(?im)^[ \t]*<?(?:follow.up|latest|new) \w{1,12}[:>]")
CONDENSE = re.compile(
    r"(?i)\b(?:re(?:phrase|write)|(?:re)?formulate|condense|generate|turn)\b[^.?]{0,200}"
    r"(?:(?:stand.?alone|self.contained) (?:question|query)|search query)"
)
