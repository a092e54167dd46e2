"""What on a page is a menu, which goes, and what only surrounds its content, which is set aside."""

import re
from itertools import pairwise

from bot.english.terms import word_set
from bot.reading.html.tree import BLOCKS, CONTAINERS, HEADINGS, Element

MENU_ROLES = word_set("navigation menu menubar toolbar search")
SIDE_TAGS = word_set("aside footer figcaption dialog button noscript")
SIDE_ROLES = word_set("banner complementary contentinfo dialog alertdialog")
SIDE_CLASSES = word_set(
    "sidebar footer masthead nav navbar navbox menu breadcrumb breadcrumbs pagination toc noprint "
    "comment comments related recommended teaser promo ad ads advert advertisement sponsored "
    "share sharing social newsletter subscribe signup cookie consent modal popup "
    "caption credit byline"
)
LEAST_PROSE = 60  # characters outside links that make a block running text
MAIN_SHARE = 0.7


def mark(body: Element) -> None:
    """Go by what elements call themselves. No name holds for one with most of the page's prose."""
    _measure(body)
    _mark(body, max(body.prose, 1) / 2)
    _measure(body)


def find_title(body: Element, name: str) -> Element | None:
    """The heading that the page is named for, or else its only `<h1>`."""
    wanted = _letters(name)
    headings = [e for e in body.descendants() if e.tag in HEADINGS and _letters(e.text())]
    named = [e for e in headings if e.tag <= "h3" and _letters(e.text()) in wanted]
    top = [e for e in headings if e.tag == "h1" and not e.furniture]
    best = max(named, key=lambda e: (len(_letters(e.text())), e.tag == "h1"), default=None)
    if best and (best.tag == "h1" or 2 * len(_letters(best.text())) > len(wanted)):
        return best
    return top[0] if len(top) == 1 else None


def mark_surroundings(body: Element, title: Element | None) -> None:
    """Walk down to the main content, and set aside all that is passed on the way but the title."""
    path = [body]
    while inner := _main_part(path[-1]):
        path.append(inner)
    while len(path) > 1 and path[-1].tag not in CONTAINERS | {"td"}:
        path.pop()
    for parent, main in pairwise(path):
        parent.children = [c if c is main else _set_aside(c) for c in parent.children]
    if title:
        _rescue(body, title)


def is_note(element: Element) -> bool:
    kind = " ".join(map(element.get, ("role", "epub:type", "class")))
    return "footnote" in kind or "endnote" in kind or element.get("role") == "note"


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


def _measure(element: Element) -> int:
    """Set `prose` throughout. Returns the characters that count towards the enclosing block."""
    loose = sum(len(c.strip()) if isinstance(c, str) else _measure(c) for c in element.children)
    element.prose = sum(child.prose for child in element.elements())
    if element.tag in BLOCKS and loose >= LEAST_PROSE:
        element.prose += loose
    if element.furniture:
        element.prose = 0
    linked = element.tag == "a" and "href" in element.attributes
    return 0 if element.tag in BLOCKS or linked or element.furniture else loose


def _mark(parent: Element, most: float) -> None:
    parent.children = [c for c in parent.children if isinstance(c, str) or not _is_menu(c, most)]
    for element in parent.elements():
        if element.tag not in ("pre", "code"):  # whose "comment" is a programmer's
            beside = parent.furniture or _is_beside(element)
            element.furniture = beside and element.prose < most and parent.tag not in HEADINGS
            _mark(element, most)


def _is_menu(element: Element, most: float) -> bool:
    if element.tag == "a" and element.get("href").startswith("#"):  # an anchor, such as "¶"
        return len(text := element.text().strip()) == 1 and text in "¶§#🔗↩↑^"
    if "mw-editsection" in element.get("class"):  # MediaWiki's "[edit]" inside each heading
        return True
    return (element.tag == "nav" or element.get("role") in MENU_ROLES) and element.prose < most


def _is_beside(element: Element) -> bool:
    if is_note(element):
        return False
    if element.tag in SIDE_TAGS or element.get("role") in SIDE_ROLES:
        return True
    if element.tag == "figure":  # all the text around a picture is its caption
        inner = {e.tag for e in element.descendants()}
        return inner.isdisjoint(("table", "pre", "blockquote")) and "img" in inner
    if element.tag not in CONTAINERS | {"ul", "ol", "p", "table"}:
        return False
    # An id is often made from a section's heading, so only a whole one on a `<div>` counts.
    words = re.findall(r"[A-Z]?[a-z]+", element.get("class"))
    if element.tag == "div" and "section" not in words:
        words.append(element.get("id"))
    return not SIDE_CLASSES.isdisjoint(map(str.lower, words)) or _is_contents(element)


def _is_contents(element: Element) -> bool:
    """A list of links to places on the same page."""
    if element.tag not in ("ul", "ol") or element.prose:
        return False
    links = [e for e in element.descendants() if e.tag == "a" and e.get("href").startswith("#")]
    linked = "".join(link.text() for link in links)
    return len(links) > 2 and len(_letters(linked)) >= 0.9 * len(_letters(element.text()))


def _main_part(parent: Element) -> Element | None:
    """The child with most of the prose, unless it is just the longest of a document's parts."""
    children = parent.elements()
    best = max(children, key=lambda child: child.prose, default=None)
    if best is None or not best.prose or best.prose < MAIN_SHARE * parent.prose:
        return None
    if best.tag == "main" or best.get("role") == "main":
        return best
    for other in children:
        twin = (other.tag, other.get("class")) == (best.tag, best.get("class"))
        if other is best or other.furniture:
            continue
        if other.tag in HEADINGS - {"h1"} or (other.tag not in CONTAINERS and other.prose):
            return None
        if other.tag in ("p", "ul", "ol", "table", "pre") and best.tag != "article":
            return None
        named = best.tag == "div" and best.get("id") and not best.get("class")
        if twin and other.prose and not named:
            return None
    return best


def _set_aside(child: Element | str) -> Element:
    return Element("div", children=[child], furniture=True)


def _rescue(parent: Element, title: Element) -> bool:
    """Whether `parent` holds the title. If it is set aside, its other children now are instead."""
    holder = next((e for e in parent.elements() if e is title or _rescue(e, title)), None)
    if holder is title:
        for element in (title, *title.descendants()):
            element.furniture = False
    if holder and parent.furniture:
        parent.furniture = False
        _set_aside_around(parent, title)
    return holder is not None


def _set_aside_around(parent: Element, title: Element) -> None:
    for i, child in enumerate(parent.children):
        if isinstance(child, Element) and title in child.descendants():
            _set_aside_around(child, title)
        elif child is not title:
            parent.children[i] = _set_aside(child)
