"""A tree of HTML as Markdown that a person would be content to edit."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Protocol
from urllib.parse import quote, unquote

from assessments.formats.markup import mathml
from assessments.formats.markup.tree import BLOCKS, HEADINGS, MEDIA, Node

_STYLES = {
    **dict.fromkeys(["b", "strong"], "strong"),
    **dict.fromkeys(["i", "em", "var", "cite"], "em"),
    **dict.fromkeys(["u", "ins"], "u"),
    **dict.fromkeys(["s", "strike", "del"], "s"),
    **dict.fromkeys(["code", "tt", "kbd", "samp"], "code"),
    **{tag: tag for tag in ["sub", "sup", "mark"]},
}
_CSS_STYLES = {
    "strong": re.compile(r"font-weight:\s*(bold|[6-9]00)"),
    "em": re.compile(r"font-style:\s*italic"),
    "u": re.compile(r"text-decoration[\w-]*:[^;]*underline"),
    "s": re.compile(r"text-decoration[\w-]*:[^;]*line-through"),
    "sub": re.compile(r"vertical-align:\s*sub"),
    "sup": re.compile(r"vertical-align:\s*super"),
}
_MARKS = {"strong": "**", "em": "*"}
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden")
_SPACE = re.compile(r"[ \t\r\n\f]+")
_MAY_BE_SPECIAL = re.compile(r"[\\`$*_<&~{\[\]]")
_SPECIAL = re.compile(
    r"""
    (?P<blank> (?<=[ ])_{3,} | ^_{3,}(?=[ ]) )  # a line to write on, which can end no emphasis
    | [\\`$]
    | (?<![ ])\* | \*(?![ ])
    | (?<![^\W_])_ | _(?![^\W_])
    | <(?![ \d=]) | &(?=\#?\w+;)
    | ~(?=~) | (?<=~)~
    | (?<=\{)\{ | (?<=\[)\[ | (?<=\])[(:]
    """,
    re.X,
)
_BLOCK_OPENING = re.compile(
    r"^(?:(\d+)(?=[.)](?: |$))|(?=[>|=]|(?:#+|[+*-])(?: |$)|[-_:| ]+$))", re.M
)


class Surroundings(Protocol):
    """What the text's question knows, and is told."""

    def note(self, message: str) -> None: ...
    def image(self, address: str, description: str, width: str) -> str: ...
    def maths(self, latex: str) -> str: ...
    def code(self, text: str, *, block: bool) -> str: ...


def escape(text: str) -> str:
    """Text that Markdown will leave alone, with no more backslashes than that takes."""
    if not _MAY_BE_SPECIAL.search(text):
        return text
    return _SPECIAL.sub(lambda found: found["blank"] or f"\\{found[0]}", text)


def paragraphs(inline: str) -> list[str]:
    """Inline Markdown, in which a newline is a line break and two end a paragraph."""
    lines = map(_trimmed, inline.split("\n"))
    runs = ("\\\n".join(run) for filled, run in groupby(lines, bool) if filled)
    return [_BLOCK_OPENING.sub(r"\1\\", run) for run in runs]


def _trimmed(line: str) -> str:
    """Keeps an indent made of non-breaking spaces, which is how editors hold pasted code."""
    line = re.sub("  +", " ", line).lstrip(" ").rstrip()
    indent = len(line) - len(line.lstrip())
    return "&nbsp;" * indent * (indent > 1) + line[indent:]


class Writer:
    def __init__(self, surroundings: Surroundings) -> None:
        self._around = surroundings

    def write(self, node: Node) -> str:
        return "\n\n".join(self._blocks(node))

    def _blocks(self, parent: Node) -> Iterator[str]:
        for is_block, run in groupby(self._shown(parent), _is_block):
            if is_block:
                yield from filter(None, (self._block(n) for n in run if isinstance(n, Node)))
            else:
                yield from paragraphs(self._inline(list(run)))

    def _shown(self, parent: Node) -> Iterator[Node | str]:
        """The children that a reader sees, with styling turned into tags and wrappers gone."""
        for child in parent.children:
            if isinstance(child, str):
                yield child
                continue
            css = child.attributes.get("style", "").lower()
            if "hidden" in child.attributes or _HIDDEN.search(css):
                self._around.note("Hidden text was left out.")
                continue
            if "color" in css or "color" in child.attributes:
                self._around.note("Text colours were left out.")
            if child.tag in ("span", "font", "small", "big"):
                for style in (name for name, rule in _CSS_STYLES.items() if rule.search(css)):
                    child.children = [Node(style, {}, child.children)]
                yield from self._shown(child)
            else:
                yield child

    def _block(self, node: Node) -> str:
        match node.tag:
            case "pre":
                return self._around.code(node.text().strip("\n"), block=True)
            case "hr":
                return "---"
            case "ul" | "ol":
                return self._list(node)
            case "table":
                return self._table(node)
            case "blockquote":
                return re.sub("^(?=.|\n)", "> ", self.write(node), flags=re.M)
            case tag if tag in HEADINGS:
                title = " ".join(self._inline(list(self._shown(node))).split())
                return title and f"{'#' * int(tag[1])} {title}"
            case tag if tag in _STYLES:
                _push_down(node)
        return self.write(node)

    def _list(self, node: Node) -> str:
        items: list[str] = []
        for child in self._shown(node):
            text = self.write(Node("div", {}, [child]))
            if (isinstance(child, Node) and child.tag == "li") or (text and not items):
                items.append(text)
            elif text:  # Editors put a nested list beside its item instead of inside it.
                items[-1] += f"\n\n{text}"
        if (lettering := node.attributes.get("type")) in ("a", "A", "i", "I"):
            return _html(f'ol type="{lettering}"', "\n".join(_html_around("li", i) for i in items))
        start = node.attributes.get("start", "")
        first = int(start) if re.fullmatch("[0-9]{1,6}", start) else 1
        lines = []
        for number, item in enumerate(items, first):
            marker = f"{number}. " if node.tag == "ol" else "- "
            lines.append(marker + re.sub("\n(?=.)", "\n" + " " * len(marker), item))
        return "\n".join(lines)

    def _table(self, node: Node) -> str:
        groups = node.elements("thead", "tbody", "tfoot")
        rows = [row.elements("td", "th") for group in groups for row in group.elements("tr")]
        rows = [row for row in rows if row]
        texts = [[self.write(cell) for cell in row] for row in rows]
        captions = [self.write(caption) for caption in node.elements("caption")]
        if _fits_pipes(rows, texts):
            texts.insert(1, ["---"] * len(rows[0]))
            cells = ([text.replace("|", r"\|") for text in row] for row in texts)
            table = "\n".join(f"| {' | '.join(row)} |" for row in cells)
        else:
            lines = (
                map(_html_around, map(_cell_tag, r), t) for r, t in zip(rows, texts, strict=True)
            )
            table = _html("table", "\n".join(f"<tr>{''.join(line)}</tr>" for line in lines))
        return "\n\n".join(filter(None, [*captions, table]))

    def _inline(self, nodes: list[Node | str]) -> str:
        pieces = [self._piece(node) for node in _joined(nodes)]
        written = [""]
        for index, (style, text) in enumerate(pieces):
            following = pieces[index + 1] if index + 1 < len(pieces) else ("", " ")
            after = "x" if following[0] else following[1][:1]
            before = written[-1][-1:]
            text = _styled(style, text, before, after) if style else text
            if before + text[:1] == "![":  # Together they would start an image.
                written[-1] = written[-1][:-1] + r"\!"
            if text:
                written.append("\\" + text if before + text[0] in ("{{", "](") else text)
        return "".join(written)

    def _piece(self, node: Node | str) -> tuple[str, str]:
        """A style, which may be none, and the Markdown that it applies to."""
        if isinstance(node, str):
            return "", escape(_SPACE.sub(" ", node))
        if node.tag == "br":
            return "", "\n"
        if node.tag == "img":
            return "", self._image(node.attributes)
        if node.tag == "math":
            return "", self._around.maths(mathml.latex(node))
        if node.tag in MEDIA:
            self._around.note(f"An embedded <{node.tag}> was left out.")
            return "", " "
        if _STYLES.get(node.tag) == "code":
            return "", self._around.code(_SPACE.sub(" ", node.text()), block=False)
        text = self._inline(list(self._shown(node)))
        if node.tag == "a":
            return "", self._link(node.attributes.get("href", ""), text)
        return _STYLES.get(node.tag, ""), f"\n{text}\n" if node.tag in BLOCKS else text

    def _image(self, attributes: dict[str, str]) -> str:
        address = attributes.get("src", "")
        # Canvas shows an equation as a picture, whose address is its LaTeX encoded twice.
        if latex := attributes.get("data-equation-content"):
            return self._around.maths(latex)
        if equation := re.search(r"/equation_images/([^?]+)", address):
            return self._around.maths(unquote(unquote(equation[1])))
        description = attributes.get("alt") or attributes.get("title", "")
        return self._around.image(address, description, attributes.get("width", ""))

    def _link(self, address: str, text: str) -> str:
        if re.match("https?://|mailto:", address, re.I):
            return link(text, address)
        if address and not address.startswith("#"):
            name = unquote(address.partition("?")[0].rpartition("/")[2])[:80]
            self._around.note(f"The link to {name} was left out: only images can be embedded.")
        return text


def link(label: str, address: str) -> str:
    words = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", " ".join(label.split()))
    written = f"[{words or escape(address)}]({quote(address, safe='%/:?#@!&*+,;=~')})"
    return " " * label.startswith(" ") + written + " " * label.endswith(" ")


def _is_block(node: Node | str) -> bool:
    if isinstance(node, str) or node.tag in MEDIA or node.tag == "a":
        return False
    return node.tag in BLOCKS or any(map(_is_block, node.children))


def _push_down(node: Node) -> None:
    """Moves a style that spans paragraphs, which Markdown cannot say, into each of them."""
    node.children = [
        Node(child.tag, child.attributes, [Node(node.tag, {}, child.children)])
        if isinstance(child, Node) and child.tag in ("p", "div")
        else child
        if _is_block(child)
        else Node(node.tag, {}, [child])
        for child in node.children
    ]


def _joined(nodes: list[Node | str]) -> Iterator[Node | str]:
    """Joins neighbours of one style, which word processors cut into many pieces."""
    for style, run in groupby(
        nodes, lambda n: "text" if isinstance(n, str) else _STYLES.get(n.tag)
    ):
        if style == "text":
            yield "".join(each for each in run if isinstance(each, str))
        elif style:
            yield Node(
                style, {}, [c for each in run if isinstance(each, Node) for c in each.children]
            )
        else:
            yield from run


def _styled(style: str, text: str, before: str, after: str) -> str:
    if "\n" in text:
        return "\n".join(_styled(style, line, "x", "x") for line in text.split("\n"))
    if not (core := text.strip()):
        return text
    lead, _, trail = text.partition(core)
    before, after = lead or before or " ", trail or after or "x"
    # Asterisks count only where they hug a word, or stand clear of what is outside them.
    opens = before.isspace() or (core[0].isalnum() and before[-1] != "*")
    closes = after.isspace() or core[-1].isalnum()
    multiplies = (before[-1] + core[0]).isdecimal() or (core[-1] + after[0]).isdecimal()
    if style in _MARKS and opens and closes and not multiplies and "*" not in core:
        return f"{lead}{_MARKS[style]}{core}{_MARKS[style]}{trail}"
    return f"{lead}<{style}>{core}</{style}>{trail}"


def _fits_pipes(rows: list[list[Node]], texts: list[list[str]]) -> bool:
    return (
        len({len(row) for row in rows}) == 1
        and all(cell.tag == "th" or not t for cell, t in zip(rows[0], texts[0], strict=True))
        and all(_cell_tag(cell) == cell.tag for row in rows for cell in row)
        and not any("\n" in text for row in texts for text in row)
    )


def _cell_tag(cell: Node) -> str:
    spans = ((name, cell.attributes.get(name, "")) for name in ("colspan", "rowspan"))
    return cell.tag + "".join(f' {name}="{n}"' for name, n in spans if n.isdigit() and n != "1")


def _html(opening: str, inside: str) -> str:
    return inside and f"<{opening}>\n{inside}\n</{opening.split()[0]}>"


def _html_around(opening: str, markdown: str) -> str:
    """Inside HTML, Markdown is read only between blank lines."""
    inside = (
        markdown if re.fullmatch(r"(?:[^\W_]|[ ,.;:%/+=?-])*", markdown) else f"\n\n{markdown}\n\n"
    )
    return f"<{opening}>{inside}</{opening.split()[0]}>"
