"""A finished piece of text, as Markdown and as HTML that is safe to put on a page."""

from html import escape

from msgspec import Struct


class Prose(Struct, frozen=True, array_like=True):
    markdown: str = ""
    html: str = ""

    def __bool__(self) -> bool:
        return bool(self.markdown or self.html)


NOTHING = Prose()

# Stands in an explanation where the picture of the run belongs. A picture is many times the size
# of the rest of a variant and few are ever looked at, so it is drawn at review time.
TIMELINE_MARKER = '<div data-timeline=""></div>'


def sentence(text: str) -> Prose:
    """A paragraph with no formatting."""
    return Prose(text.replace("<", "&lt;"), f"<p>{escape(text, quote=False)}</p>")


def joined(*pieces: Prose) -> Prose:
    return Prose(
        "\n\n".join(piece.markdown for piece in pieces if piece.markdown),
        "\n".join(piece.html for piece in pieces if piece.html),
    )
