"""Words that show how a sentence stands to the ones around it. They weigh and link sentences.

None of them ever changes what a sentence says, so a missing word costs only a worse choice.
"""

from bot.english.terms import PREPOSITIONS, THIRD_PERSON, terms, word_set

# These only join a sentence to the one before, and it says the same without them.
CONNECTIVES = (
    *("Also, ", "Additionally, ", "In addition, ", "Moreover, ", "Furthermore, ", "Further, "),
    *("Meanwhile, ", "Finally, ", "Lastly, ", "Indeed, ", "In fact, ", "Well, ", "So, ", "And "),
)
# A sentence that opens with one of these goes on from the one before.
SEQUELS = word_set(
    "however but yet still instead otherwise thus therefore hence consequently accordingly then "
    "nevertheless nonetheless conversely similarly likewise alternatively or nor another other "
    "others here afterwards later because yes no"
) | {
    *("for example", "for instance", "in contrast", "by contrast", "as a result", "in other words"),
    *("on the other hand", "in particular", "the latter", "the former", "the other", "the same"),
    *("if so", "if not", "in turn", "as such", "even so", "the first", "the second", "the third"),
}
BACK_REFERENCES = THIRD_PERSON | {"such", "both"}
# The subject comes only after the phrase that one of these opens.
SUBORDINATORS = PREPOSITIONS | word_set(
    "if when while although though because unless once whereas given"
)
# "This report" is the text itself, and needs nothing before it.
WORKS = word_set(
    "paper report document article chapter guide manual agreement contract book specification post "
    "invention disclosure letter memo recipe tutorial lecture talk video thesis meeting study work"
)
# Under a heading with one of these, an item says the opposite of what it seems to.
BANS = word_set("prohibited forbidden banned excluded exclusions exceptions myths avoid don'ts")
# By these, authors say what they did.
VERDICTS = frozenset(
    terms("propose present introduce show find conclude demonstrate agree decide aim")
)
CROSS_REFERENCES = word_set(
    "figure fig figs table section appendix see equation eq theorem lemma click below above"
)
