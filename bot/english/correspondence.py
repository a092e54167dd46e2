"""The set phrases of letters, mail and chat programs."""

import re

from bot.english.terms import word_set

MAIL_FIELDS = word_set("from to cc bcc subject date sent reply-to importance attachments")

GREETING = re.compile(
    r"(?i:hi|hello|hey|dear|good (?:morning|afternoon|evening|day))"
    r"(?:(?:,?(?: [A-Z][\w.]*){1,3}| \w+)?(?<!\.)[,:!]?|(?: [\w.]+){1,4},)$"
)
_SIGN_OFF = r"(?:\w+ ){0,2}(?:regards|sincerely|faithfully|wishes|best|thanks|thank you|cheers)"
SIGN_OFF = re.compile(rf"(?i){_SIGN_OFF}(?: \w+){{0,2}}[,.!]*$")
POSTSCRIPT = re.compile(r"(?i)p\.? ?p?\.?s\b")
FORWARD = re.compile(r"(?i)\W*(?:begin |end )?(?:forwarded|original) message\W*$")
WROTE = r"wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev"
SENT_FROM = re.compile(r"Sent from (?:my|\w+ for) |Get Outlook for ")
# What a company or a mailing list adds to the foot of a mail.
MAIL_FOOTER = re.compile(
    r"(?i)\bthis (?:e-?mail|message|communication|transmission)\b.{0,120}\b(?:is|are|be|contains?)"
    r" (?:strictly |private and )?(?:confidential|privileged|intended (?:only|solely)|subscribed"
    r"|for the (?:\w+ )?(?:recipient|addressee))\b"
    r"|\bnot the intended recipient|\benvironment before printing\b|^(?:to )?unsubscribe\b"
    r"|^.{0,150}/listinfo\S*$|^\S+ mailing list$|\battachment was scrubbed|^-+ next part -+"
)

# What a chat program says of a person, and what it shows in place of a message or beside one.
NOTICE = re.compile(
    r"(?:ha[sd] (?:joined|left|quit)|(?:joined|left) (?:#|the (?:meeting|room|chat|call|channel))"
    r"|(?:started|stopped) (?:transcription|recording)|is now known as|sets? mode|pinned a message"
    r"|changed (?:the|this) (?:subject|group|topic)|was added to #)"
)
PLACEHOLDER = re.compile(
    r"(?i)<?(?:media|image|video|audio|sticker|gif|document|contact card|video note) omitted>?"
    r"|<attached: .*>|<file_\w+>|.{1,99} \(file attached\)|\{\w+\}|image(?:\.\w{3})?|edited"
    r"|(?:this message was|you) deleted(?: this message)?|missed (?:voice|video) call"
    r"|(?:reacted|replying) to \".*|\[ ?(?:in reply to|forwarded from) .*\]"
    r"|\[ ?(?:photo|video|gif|file|voice message|.{0,9}sticker)\b.{0,99}\]"
    r"|\d+ repl(?:y|ies)|.{0,40}view thread|\d+ \w+ reactions?\b.{0,30}"
)
EDITED = re.compile(r"\(edited\)$|<This message was edited>$")
# Words that show a person talking: anywhere in a turn, and as its first.
PERSONAL = word_set("i im me my u we us our let lol haha")
RESPONSES = word_set("hi hey hello yes yeah yep ok okay sure thanks thank sorry oh well bye")
# What stands before a colon and is nobody's name, in the singular.
FIELD_NAMES = MAIL_FIELDS | word_set(
    "q question answer note nb tip hint warning caution important example step update edit "
    "summary conclusion result source link url see also topic subtopic agenda action item todo "
    "decision resolved resolution proposal proposed issue motion vote poll consensus discussion "
    "present presenter attendee apologies absent regret scribe next status name title description "
    "detail comment reason address phone email time location price cost total type default return "
    "usage input output problem solution cause pro con myth fact before after ingredient method "
    "direction proof theorem lemma definition figure table slide section chapter part day week "
    "option info debug warn error trace fatal notice exercise task goal review feedback ps who "
    "what when where"
)
