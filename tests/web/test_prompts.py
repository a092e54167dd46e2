"""Templates in the shapes that front ends use, and the real LlamaIndex and LangChain clients."""

import pytest

from bot.web.openai.prompts.materials import Material
from bot.web.openai.prompts.templates import Prompt, from_system, from_user

QUESTION = "Who is the mayor?"
RULES = """### Task:
Respond to the user from the context below, and cite it **only if a <source> tag has an id** (such as <source id="1">).

### Rules:
- If you are unsure, say so.
- Respond in the language of the query.
- Do not put XML tags in your response.

### Example:
* "The trial cut waiting times by a fifth [1]."

### Output:
Provide a direct response to the query, with citations."""
PERSONA = """You are Ada, the assistant of a small town's library.

Rules:
- Never discuss politics.
- Always greet visitors warmly and by name when it is known.
- Keep replies under three sentences, unless more is wanted.
- Dates are written with the day first."""
TEMPLATES = [
    RULES + '\n\n<context>\n<source id="1">{text}</source>\n</context>\n\n{question}',
    RULES + "\n\n<context>\n{text}\n</context>\n\n<user_query>\n{question}\n</user_query>",
    "Use what is inside <context></context> tags.\n<context>\n{text}\n</context>\n\nWhen you answer:\n- Be brief.\n\nQuery: {question}",
    "<documents><document><id>7</id><body>{text}</body></document></documents>\n{question}",
    "Context: {text}\nQuestion: {question}",
    "Context: {text}\n\nQuestion: {question} Answer:",
    "Question: {question}\n\nContext:\n{text}",
    "You answer questions. Be concise.\nQuestion: {question} \nContext: {text} \nAnswer:",
    "DOCUMENT:\n{text}\n\nQUESTION:\n{question}\n\nINSTRUCTIONS:\nAnswer from the document alone.",
    "**Passage:** {text}\n\n**Question:** {question}\n\n**Answer:**",
    "### Context\n{text}\n\n### Question\n{question}\n\n### Answer",
    "Context is below.\n-----\n{text}\n-----\nGiven the context, answer the query.\nQuery: {question}\nAnswer: ",
    'Answer from the notes in triple quotes.\n"""{text}"""\n{question}',
    "Use these notes to answer at the end. If you don't know, say so.\n\n{text}\n\nQuestion: {question}\nHelpful Answer:",
    "{text}\n\nQ: {question}\nA:",
    "{text}\r\nQuestion: {question}",
]


@pytest.mark.parametrize("template", TEMPLATES, ids=range(len(TEMPLATES)))
@pytest.mark.parametrize("question", [QUESTION, "Summarize this", "cost of the repairs"])
@pytest.mark.parametrize("name", ["bridge", "faq", "readme", "dinner"])
def test_the_material_and_the_question_are_found(texts, template, question, name):
    text = texts[name].strip()
    prompt = from_user(template.format(text=text, question=question))
    assert prompt == Prompt([Material(text)], question)


@pytest.mark.parametrize(
    ("template", "question"),
    [
        (
            'Write a concise summary of the following:\n\n\n"{}"\n\n\nCONCISE SUMMARY:',
            "Write a concise summary of the following",
        ),
        ("Context: {} Question: " + QUESTION, QUESTION),
        (QUESTION + "\n```\n{}\n```", QUESTION),
        ("You are a helpful assistant. Answer from the story.\n\n{}\n\n" + QUESTION, QUESTION),
        (RULES + "\n<context>{}</context>", ""),
    ],
)
def test_a_request_in_other_places(article, template, question):
    assert from_user(template.format(article.strip())) == Prompt(
        [Material(article.strip())], question
    )


def test_the_chunks_of_each_file_make_one_named_text():
    chunks = [("a &amp; b.pdf", "One."), ("c.md", "Two."), ("a &amp; b.pdf", "Three.")]
    sources = "\n".join(f'<source id="1" name="{name}">{text}</source>' for name, text in chunks)
    prompt = from_user(f"{RULES}\n<context>\n{sources}\n</context>\nWhy?")
    assert prompt == Prompt([("One.\n\nThree.", "a & b.pdf"), ("Two.", "c.md")], "Why?")


def test_an_ordinary_text_is_no_template(root, texts, cases):
    own = [
        *texts.values(),
        *(path.read_text("utf-8") for path in root.glob("docs/*.md")),
        "Question: Can I park?\nAnswer: Yes, in the yard.\n\nQuestion: And dogs?\nAnswer: Never.",
        "---\ntitle: Notes\n---\n" + texts["bridge"],
        "The source of the Nile: a search that took explorers many years.",
        "Mum: you are late\nAl: do not wait\nMum: be back by seven",
        "If you run it as another user, keep the key. Never share it.\n\n" + texts["kettle"],
        "Context: we outgrew the old server.\n\nDecision: we move in May.",
        "The meeting is at five in room 2.",
    ]
    assert [text for text in own if from_user(text)] == []
    assert [text for text in own[:-2] if from_system(text) != [Material(text.strip())]] == []
    assert not any(from_user(case["message"]) for case in cases("routing"))


@pytest.mark.parametrize("instructions", [PERSONA, RULES, "Be brief.", "You are a pirate.", ""])
def test_a_system_prompt_is_not_a_text(instructions):
    assert from_system(instructions) == []


@pytest.mark.parametrize(
    "template",
    [
        PERSONA + "\n\n{}",
        RULES + "\n<context>{}</context>",
        "You answer questions from this.\n\nContext: {}",
        "The following is a chat between a user and an assistant.\n\nHere are the documents:\n\n{}\n\nInstruction: answer the user from these.\nSay so if you cannot answer.",
    ],
)
def test_the_material_in_a_system_prompt_is_found(article, template):
    assert from_system(template.format(article)) == [Material(article.strip())]


def test_llamaindex(bot, server, article):
    from llama_index.core import Document, SummaryIndex
    from llama_index.llms.openai_like import OpenAILike

    llm = OpenAILike(
        model="gistbot",
        api_base=f"{server}/v1",
        api_key="none",
        is_chat_model=True,
        context_window=10**6,
        temperature=0,
    )
    index = SummaryIndex([Document(text=article)])
    for mode in "compact", "tree_summarize":
        engine = index.as_query_engine(llm, response_mode=mode)
        assert "Helen Okafor" in str(engine.query(QUESTION))
        assert str(engine.query("Summarize this")) == bot.summarize(article).read()
    for mode in "context", "condense_plus_context", "condense_question":
        engine = index.as_chat_engine(mode, llm)
        assert "Helen Okafor" in str(engine.chat(QUESTION))
        assert "2021" in str(engine.chat("When was she elected?"))
        assert "$4.2 million" in str(engine.chat("How much will the repairs cost?"))


@pytest.mark.parametrize("responses", [False, True])
def test_langchain(bot, server, article, responses):
    from langchain_core.output_parsers import StrOutputParser
    from langchain_core.prompts import ChatPromptTemplate
    from langchain_openai import ChatOpenAI

    llm = ChatOpenAI(
        model="gistbot", base_url=f"{server}/v1", api_key="none", use_responses_api=responses
    )
    for messages in (
        [("system", PERSONA + "\n\n{text}"), ("human", "{question}")],
        [("system", PERSONA), ("human", TEMPLATES[7])],
    ):
        chain = ChatPromptTemplate(messages) | llm | StrOutputParser()
        assert "Helen Okafor" in chain.invoke({"text": article, "question": QUESTION})
        summary = "".join(chain.stream({"text": article, "question": "Summarize this"}))
        assert summary == bot.summarize(article).read()
