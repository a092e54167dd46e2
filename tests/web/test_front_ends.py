"""What front ends send, each in its own shape but in wording of our own."""

import json

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.conversation.messages import Turn
from bot.web.openai.chores import chore_of, condensed, expanded
from bot.web.openai.messages import Said
from bot.web.openai.prompts.attachments import without_listing
from bot.web.openai.prompts.materials import Material
from bot.web.openai.prompts.templates import Prompt, from_system, from_user

MAYOR, ELECTED = "Who is the mayor?", "When was she elected?"
RULES = "### Task:\nAnswer the user from the context.\n\n### Rules:\n- If unsure, say so.\n- Be brief.\n- Do not guess.\n- Cite each source."
LISTING = (
    '<attached_files>\n<file type="file" id="7" url="7" name="a > b.txt"/>\n</attached_files>\n\n'
)
PERSONA = "This desk serves the harbour office. Visitors are mostly skippers."
FILES = [
    Material("The dinner is at eight.\n\nBring a coat.", "dinner.txt"),
    Material("Ice costs $4.", "ice.md"),
]


def fenced(files):
    inside = "\n\n---\n\n".join(f'# "{name}"\n{text}\n' for text, name in files)
    return f"Attached document(s):\n```md{inside}\n```"


def searched(files):
    def items(text):
        return "".join(
            f"\n  <contextItem>\n  <![CDATA[{c}]]>\n  </contextItem>" for c in text.split("\n\n")
        )

    listed = "".join(
        f"\n<file>\n<filename>{n}</filename>\n<type>text</type>\n</file>" for _, n in files
    )
    found = "".join(
        f"\n<file>\n<filename>{n}</filename>\n<context>{items(t)}\n</context>\n</file>"
        for t, n in files
    )
    return f"Files came with this chat:\n<files>{listed}\n</files>\n\nA search found what is in <context></context> below.\n\n<context>{found}\n</context>\n\nLean on it, and admit what you lack."


def whole(files):
    found = "".join(
        f"\n<file>\n<filename>{n}</filename>\n<context>\n{t}\n</context>\n</file>" for t, n in files
    )
    return f"The user sent some files:{found}\nUse them to answer."


def numbered(files):
    chunks = [(chunk, name) for text, name in files for chunk in text.split("\n\n")]
    return "Context:\n" + "".join(
        f"[CONTEXT {i}]:\n<document_metadata>\nsourceDocument: {name}\npublished: 3/9/2031, 1:02:03 PM\n</document_metadata>\n\n{chunk}\n[END CONTEXT {i}]\n\n"
        for i, (chunk, name) in enumerate(chunks)
    )


def pinned(files):
    found = "\n".join(f'<document name="{name}">\n{text}\n</document>' for text, name in files)
    return f"<attached_documents>\n{found}\n</attached_documents>"


def with_fields(files):
    found = "\n\n".join(f"page_label: 1\nfile_path: /srv/{name}\n\n{text}" for text, name in files)
    return f"Use this context to answer.\n-----\n{found}\n-----"


@pytest.mark.parametrize("shape", [fenced, searched, whole, numbered, pinned, with_fields])
@pytest.mark.parametrize("files", [FILES, FILES[:1]], ids=["two", "one"])
def test_files_keep_their_names_and_lose_their_wrapping(shape, files):
    assert from_system(shape(files)) == files
    assert from_user(f"{shape(files)}\n\nWhen is dinner?") == Prompt(files, "When is dinner?")


@pytest.mark.parametrize("shape", [fenced, searched, numbered, pinned])
def test_no_instruction_beside_an_attachment_is_a_text(shape):
    assert from_system(f"{PERSONA}\n{shape(FILES)}\n\n{PERSONA}") == FILES


def test_a_fenced_file_and_its_question_may_hold_fences():
    files, question = (
        [Material("Run:\n```sh\nls\n```\nDone.", "a.md")],
        "What is this?\n```\nls\n```",
    )
    assert from_user(f"{fenced(files)}\n{question}") == Prompt(files, question)


def test_a_system_prompt_with_a_date_is_no_text():
    assert (
        from_system(
            "Given this chat, answer the user's question. It is now May 3. Output only the answer."
        )
        == []
    )


@pytest.mark.parametrize(
    "asked",
    [
        "Summarize this. Keep it short.",
        "I have a meeting soon. Please give me a summary.",
        "Do you have the answer to this. It matters to the user group.",
    ],
)
def test_a_request_of_two_sentences_is_kept(article, asked):
    assert from_user(f"{RULES}\n\n<context>\n{article}\n</context>\n\n{asked}").question == asked


def test_a_short_template_is_its_own_request(article):
    asked = "Summarize the text below. Use three bullet points."
    assert from_user(f'You are a helpful assistant. {asked}\n"""{article}"""').question == asked
    assert from_user(f'Answer from the text. Do not guess.\n"""{article}"""').question == ""


@pytest.fixture
def say(server):
    def post(*messages):
        turns = [m if isinstance(m, dict) else {"role": "user", "content": m} for m in messages]
        done = httpx.post(f"{server}/v1/chat/completions", json={"messages": turns}, timeout=60)
        return done.json()["choices"][0]["message"]["content"]

    return post


def test_a_list_of_attachments_is_no_part_of_the_message(say, article):
    context = (
        f'{RULES}\n\n<context>\n<source id="1" name="a.txt">{article}</source>\n</context>\n\n'
    )
    first = say(context + LISTING + MAYOR)
    assert "Helen Okafor" in first
    assert "2021" in say(
        LISTING + MAYOR, {"role": "assistant", "content": first}, context + ELECTED
    )
    assert "Marlow" in say(context + LISTING + "Summarize this") == say(context + LISTING)


def chore(order, *lines):
    return (
        f"### Task:\n{order}\n### Chat History:\n<chat_history>\n"
        + "\n".join(lines)
        + "\n</chat_history>"
    )


def test_chores_get_the_json_that_they_ask_for(say, article):
    chat = f"USER: {LISTING}{MAYOR}", "ASSISTANT: Helen Okafor"
    search, title = (
        'Say what to look up, as JSON: { "queries": ["a"] }',
        'Name it, in JSON: { "title": "b" }',
    )
    cost = "How much will the repairs cost?"
    assert json.loads(say(chore(search, *chat, f"USER: {cost}"))) == {"queries": [cost]}
    own, joined = json.loads(say(chore(search, *chat, f"USER: {ELECTED}")))["queries"]
    assert own == ELECTED and MAYOR in joined and ELECTED in joined
    assert json.loads(say(chore(title, *chat))) == {"title": MAYOR}
    assert json.loads(say(chore('File it, in JSON: {"tags": ["c"]}', *chat))) == {"tags": []}
    for lines in [f"USER: {article}"], ["USER: Summarize this", f"ASSISTANT: {article}"]:
        named = json.loads(say(chore(title, *lines)))["title"]
        assert len(named) <= 50 and {"marlow", "bridge"} & set(named.lower().split())
    assert (
        say(f"Find a title for this conversation.\n\nConversation:\nUser: {MAYOR}\nAI: Helen")
        == MAYOR
    )


CONDENSE = "Look at the chat history, and rewrite the last message as a standalone question."
EARLIER = [MAYOR, {"role": "assistant", "content": "Helen Okafor"}]


@pytest.mark.parametrize(
    "messages",
    [
        [
            f"{CONDENSE}\n\nChat History:\n\nHuman: {MAYOR}\nAssistant: Helen Okafor\nFollow Up Input: {ELECTED}\nStandalone question:"
        ],
        [
            f"{CONDENSE}\n\n<Chat History>\nuser: {MAYOR}\nassistant: Helen Okafor\n\n<Follow Up Message>\n{ELECTED}\n\n<Standalone question>\n"
        ],
        [{"role": "system", "content": CONDENSE}, *EARLIER, ELECTED],
        [*EARLIER, ELECTED, "From the conversation so far, generate a search query."],
    ],
)
def test_a_condensed_question_is_understood_without_its_chat(say, article, messages):
    question = say(*messages)
    assert question.endswith(ELECTED) and MAYOR in question and "Helen" not in question
    assert "2021" in say(f"Context: {article}\nQuestion: {question}")


def test_an_ordinary_message_is_no_chore(root, texts):
    chat = f"Chat History:\nUser: {MAYOR}\nAssistant: Helen Okafor"
    for text in (
        *texts.values(),
        *(path.read_text("utf-8") for path in root.glob("docs/*.md")),
        f'List the tasks as JSON: {{"tasks": []}}\n{chat}',
        f"Title: Ticket 12\n{chat}",
        f'Answer in JSON, as {{"title": "a"}}.\nContext:\n{texts["bridge"]}\n{chat}\nQuestion: Why?',
        "How do I generate a search query from the chat?",
        "find where the chat mentions a search query",
    ):
        assert (
            chore_of([Said("system", [text]), Said("user", [MAYOR]), Said("user", [text])]) is None
        )


@pytest.mark.parametrize(
    ("message", "follows"),
    [
        ("When was she elected?", True),
        ("What did he say about the ferry?", True),
        ("And the repair costs?", True),
        ("Who else spoke?", True),
        ("Why?", True),
        ("How many cars cross the bridge?", False),
    ],
)
def test_only_a_follow_up_carries_the_question_before_it(message, follows):
    assert (MAYOR in condensed([Turn(MAYOR), Turn(message)])) == follows


@given(
    st.lists(
        st.text("it ab“”,?", min_size=1).map(lambda t: " ".join(t.split())).filter(bool), min_size=1
    )
)
def test_a_condensed_question_parts_into_the_last_questions(asked):
    *earlier, last = expanded(condensed(list(map(Turn, asked))))
    plain = [each.replace("“", '"').replace("”", '"') for each in asked[:-1]]
    assert last == asked[-1] and earlier == plain[len(plain) - len(earlier) :]


PIECES = "\n", "\n\n", "```", "Tea. ", "Why?", "USER: ", "Chat History:", "Context:", "[CONTEXT 0]:", "[END CONTEXT 0]", "<attached_files>", "</attached_files>", "<contextItem>", "</contextItem>", "<filename>", "</filename>", "<![CDATA[", "]]>", "Attached document(s):\n```md", 'JSON {"title": "'  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_broken_markup_gives_only_words_of_the_message(message):
    chore_of([Said("user", [message])])
    prompt = from_user(without_listing(message)) or Prompt([])
    for text, _ in (*prompt.materials, *from_system(message)):
        assert text.strip() and text.count("Tea") <= message.count("Tea")
