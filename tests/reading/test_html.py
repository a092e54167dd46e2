import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.reading.files import read_bytes

PIER = "The town council has agreed to rebuild the ferry pier at Saltmere after a winter storm tore away half of its deck."


def page(html):
    return read_bytes(html.encode(), "page.HTML")


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (
            "<h1>Pier<a href='#pier'>¶</a></h1><h3>Costs</h3><p>Two <b>million</b>,\n <a href='x'>in all</a>.",
            "# Pier\n\n## Costs\n\nTwo million, in all.",
        ),
        ("<title>Pier</title><h2>Costs</h2>", "# Pier\n\n## Costs"),
        ("<h1>One</h1><h1>Two</h1>", "## One\n\n## Two"),
        (
            "<ol start=2><li>Nails<ul><li>Long</ul><li>Planks</ol>",
            "2. Nails\n\n   - Long\n3. Planks",
        ),
        ("<ul><li><a href='a'>PEP 654</a>: <code>except*</code></ul>", "- PEP 654: except*"),
        ("<p>rows[0] and Py_TRASHCAN_SAFE_END</p>", "rows[0] and Py_TRASHCAN_SAFE_END"),
        ("<p># of seats</p><p>&lt;aside&gt;</p>", "\\# of seats\n\n\\<aside>"),
        ("<pre>if a:\n    <span class=comment>```</span></pre>", "````\nif a:\n    ```\n````"),
        ("<blockquote><p>One.<p>Two.</blockquote>", "> One.\n>\n> Two."),
        (
            "<div class=line>Roses</div><div class=line>Violets<br>Sugar</div>",
            "Roses\n\nViolets\nSugar",
        ),
        ("<dl><dt>Editor:<dd>Ada</dl>", "Editor: Ada"),
        (
            "<p>Shown<span hidden>a</span><i style='display: none'>b</i><script>c</script><!--d-->",
            "Shown",
        ),
        (
            "<p>5,200<sup><a href='#n'>3</a></sup></p><ol><li id=n>Counted. <a href='#r'>↩</a></ol>",
            "5,200<sup>3</sup>\n\n[^3]: Counted.",
        ),
        (
            "<table><tr><th>Day<th>Task<tr><td rowspan=2>Friday<td>a|b<tr><td>Tents</table>",
            "| Day | Task |\n| --- | --- |\n| Friday | a\\|b |\n| Friday | Tents |",
        ),
        (
            "<table><tr><td>Logo<td><table><tr><td>Hello.</table><tr><td>Bye.<td>Now.</table>",
            "Logo\n\nHello.\n\nBye.\n\nNow.",
        ),
    ],
)
def test_markup_becomes_markdown(html, markdown):
    assert page(html) == markdown


def test_a_menu_goes_and_the_surroundings_are_set_aside():
    text = page(
        f"<title>Pier | Gazette</title><nav><a href='/'>Home</a></nav><header><h1>Pier</h1><p>By Ada</header>"
        f"<div><p>{PIER}<figure><img><figcaption>The deck</figure><p>{PIER}</div>"
        "<div class=site-comments><h2>Replies</h2>Good news.</div><footer>Call 555 0100</footer>"
    )
    assert text.split("\n\n") == [
        "# Pier",
        *("<aside>", "By Ada", "</aside>", PIER),
        *("<aside>", "The deck", "</aside>", PIER),
        *("<aside>", "Replies", "Good news.", "Call 555 0100", "</aside>"),
    ]


@pytest.mark.parametrize(
    "html",
    [
        f"<section id=pier><h2>Pier</h2>{f'<p>{PIER}' * 9}</section><section id=related-work><h2>Related</h2><p>{PIER}</section>",
        f"<div class='page has-sidebar'><p>{PIER}<p>{PIER}</div>",
        f"<nav><p>{PIER}<p>{PIER}",
        f"<h2>Pier</h2><p>In short:<div><p>{PIER}</div>",
    ],
)
def test_content_is_not_taken_for_furniture(html):
    text = page(html)
    assert "<aside>" not in text
    assert text.count(PIER) == html.count(PIER)


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "cp1252", "€5"),
        ("iso-8859-2", "iso-8859-2", "Łódź"),
        ("koi8-r", "koi8-r", "мост"),
        ("utf-16", "utf-8", "€5"),
    ],
)
def test_the_declared_charset_is_honoured(label, codec, text):
    assert read_bytes(f'<meta charset="{label}"><p>{text}'.encode(codec), "a.html") == text


@pytest.mark.parametrize("tag", ["div", "font", "blockquote", "ul><li"])
def test_tags_that_never_close_lose_nothing(tag):
    text = page("".join(f"<{tag}>Entry{n}<br>" for n in range(1500)))
    assert [word for word in text.split() if word[0] == "E"] == [f"Entry{n}" for n in range(1500)]


TAGS = [
    *("p", "div", "h1", "h2", "ul", "ol", "li", "dl", "dd", "table", "tr", "td", "th", "pre"),
    *("sup", "aside", "main", "blockquote", "caption", "button"),
]


@given(
    st.lists(
        st.tuples(st.sampled_from(["", "/"]), st.sampled_from(TAGS), st.integers(1, 20)),
        min_size=1,
        max_size=30,
    )
)
def test_no_nesting_loses_a_word_or_leaves_an_aside_open(tags):
    text = page("".join(f"<{end}{tag}>{f' w{i}. ' * n}" for i, (end, tag, n) in enumerate(tags)))
    assert [i for i in range(len(tags)) if f"w{i}." not in text] == []
    marks = [line for line in text.splitlines() if line.endswith("aside>")]
    assert marks == ["<aside>", "</aside>"] * (len(marks) // 2)


@pytest.mark.parametrize(
    "old",
    [
        "<s>$240 <b>each</b></s>",
        "<del>$240 each</del>",
        '<span style="color: red; text-decoration: underline line-through">$240 each</span>',
        '<style>a:hover, p .was { text-decoration:line-through }</style><i class="was">$240 each</i>',
    ],
)
def test_struck_text_is_marked(old):
    page = f"<p>It costs {old} $185.</p>"
    assert read_bytes(page.encode(), "a.html") == "It costs ~~$240 each~~ $185."


def test_a_filled_form_shows_its_empty_boxes_too():
    page = b"<p>Gender: <input type=radio> Female <input type=radio checked> Male</p>"
    assert read_bytes(page, "a.html") == "Gender: ☐ Female ☒ Male"
