"""The words of a text that carry its subject, stemmed, and the words that turn a statement."""

import functools

import Stemmer

from bot.english.words import WORD


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NEGATIONS = word_set("no not never nor neither none nothing nobody cannot without")
AUXILIARIES = word_set(
    "am is are was were do does did has have had can could may might must shall should will would"
)
PREPOSITIONS = word_set(
    "about above across after against along among around as at before behind below between beyond "
    "by despite during for from in inside into like of off on onto out outside over per since "
    "through throughout to toward towards under unlike until up upon via with within"
)
SPEAKER_ALONE = word_set("i im ive me my mine myself")
FIRST_PERSON = SPEAKER_ALONE | word_set("we us our ours")
SECOND_PERSON = word_set("you your yours yourself")
HE_OR_SHE = word_set("he him his himself she her hers herself")
THIRD_PERSON = HE_OR_SHE | word_set(
    "it its itself they them their theirs themselves this that these those"
)
PRONOUNS = FIRST_PERSON | SECOND_PERSON | THIRD_PERSON
DETERMINERS = word_set("a an the its their his her our your my")
QUESTION_WORDS = word_set("what which who whom whose when where why how")
STOPWORDS = (NEGATIONS | AUXILIARIES | PREPOSITIONS | PRONOUNS | QUESTION_WORDS) | word_set(
    "a an the and or but if so then than because while there here be been being having doing all "
    "any both each few more most other some such only own same too very just also again once down "
    "many much long often whats please tell kind get explain um uh mm hmm yeah yes okay ok oh"
)
# Past forms that no stemmer brings back to their verb.
IRREGULAR = dict(
    pair.split(":")
    for pair in word_set(
        "ate:eat became:become began:begin begun:begin bought:buy broke:break broken:break "
        "brought:bring built:build came:come caught:catch chose:choose chosen:choose drew:draw "
        "drawn:draw drove:drive driven:drive fell:fall felt:feel flew:fly fought:fight "
        "found:find gave:give given:give got:get grew:grow grown:grow held:hold kept:keep "
        "knew:know known:know led:lead lent:lend lost:lose made:make meant:mean met:meet "
        "paid:pay ran:run rose:rise said:say sang:sing saw:see seen:see sent:send shot:shoot "
        "sold:sell spent:spend spoke:speak spoken:speak stole:steal stolen:steal stood:stand "
        "taught:teach thought:think threw:throw told:tell took:take taken:take went:go gone:go "
        "won:win wore:wear wrote:write written:write "
    )
)
_CONTRACTIONS = ("'s", "'re", "'ve", "'ll", "'d", "'m")


def words_of(text: str) -> list[str]:
    """In lower case, with compounds taken apart."""
    return WORD.findall(text.lower().replace("-", " ").replace("’", "'"))


def name_in_words(name: str) -> str:
    """Of a file's name, such as "q3_report.pdf"."""
    return name.translate(str.maketrans("._/\\", "    "))


def terms(text: str) -> list[str]:
    return [stem for word in words_of(text) if (stem := term(word))]


@functools.lru_cache(100_000)
def term(word: str) -> str:
    """The stem of one of `words_of`, or "" if it carries no subject."""
    word = bare(word)
    word = IRREGULAR.get(word, word)
    # A stemmer is cheap to make, and must not be shared between threads.
    return (
        ""
        if word in STOPWORDS or is_negation(word)
        else Stemmer.Stemmer("english", 0).stemWord(word)
    )


def bare(word: str) -> str:
    """Without the verb or possessive that is contracted onto it."""
    return word.rpartition("'")[0] if word.endswith(_CONTRACTIONS) else word


def is_negation(word: str) -> bool:
    return word in NEGATIONS or word.endswith("n't")


def negates(text: str) -> bool:
    return any(map(is_negation, words_of(text)))


# What the parts of a text are called. "The section on leave" is about leave.
PARTS = frozenset(
    terms("section chapter part clause paragraph topic passage slide article step rule item point")
)
