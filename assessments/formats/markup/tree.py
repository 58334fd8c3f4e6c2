"""Foreign HTML as a small tree that holds only the tags we know."""

import re
from dataclasses import dataclass, field
from html import unescape

import nh3

from assessments.formats.errors import Unsupported

MAX_TAGS = 10_000
MAX_DEPTH = 60

MEDIA = {"audio", "video", "iframe", "object", "embed", "svg", "canvas", "input", "select"}
MATHML = {
    *("math", "semantics", "annotation", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "mfenced"),
}
PARAGRAPHS = {
    *("p", "div", "center", "section", "article", "figure", "figcaption", "caption"),
    *("dl", "dt", "dd", "li", "address", "details", "summary"),
}
HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
BLOCKS = PARAGRAPHS | HEADINGS | {"ul", "ol", "table", "pre", "blockquote", "hr"}
KNOWN = {
    *(BLOCKS | MEDIA | MATHML),
    *("a", "img", "br", "span", "font", "tr", "td", "th", "thead", "tbody", "tfoot"),
    *("b", "strong", "i", "em", "var", "cite", "u", "ins", "s", "strike", "del", "mark"),
    *("sub", "sup", "code", "tt", "kbd", "samp", "small", "big"),
}
_VOID = {"br", "hr", "img", "embed", "input"}

_CLEANER = nh3.Cleaner(
    tags=KNOWN,
    clean_content_tags={"script", "style", "title"},
    attributes={
        "*": {"style", "hidden"},
        "a": {"href"},
        "annotation": {"encoding"},
        "font": {"color"},
        "img": {"src", "alt", "title", "width", "data-equation-content"},
        "mfenced": {"open", "close"},
        "ol": {"type", "start"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
    },
    url_schemes={"http", "https", "mailto", "data"},
    link_rel=None,
)
_TOKEN = re.compile(r'<(/?)(\w+)((?: [\w:-]+="[^"]*")*)>|([^<]+)')
_ATTRIBUTE = re.compile(r'([\w:-]+)="([^"]*)"')


@dataclass(slots=True)
class Node:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Node | str"] = field(default_factory=list)

    def elements(self, *tags: str) -> list["Node"]:
        return [each for each in self.children if isinstance(each, Node) and each.tag in tags]

    def text(self) -> str:
        inner = "".join(each if isinstance(each, str) else each.text() for each in self.children)
        if self.tag == "br":
            return "\n"
        return inner.removesuffix("\n") + "\n" if self.tag in PARAGRAPHS else inner


def parse(html: str) -> Node:
    """nh3 repairs the markup as a browser would, and writes it in the one spelling read here."""
    if html.count("<") > MAX_TAGS:
        raise Unsupported(f"one of its texts has over {MAX_TAGS:,} HTML tags")
    path = [Node("div")]
    for closing, tag, attributes, text in _TOKEN.findall(_CLEANER.clean(html)):
        if text:
            path[-1].children.append(unescape(text))
        elif closing:
            del path[max(1, len(path) - 1) :]
        else:
            node = Node(tag, {name: unescape(v) for name, v in _ATTRIBUTE.findall(attributes)})
            path[-1].children.append(node)
            if tag not in _VOID:
                path.append(node)
            if len(path) > MAX_DEPTH:
                raise Unsupported(f"its HTML is nested over {MAX_DEPTH} deep")
    return path[0]
