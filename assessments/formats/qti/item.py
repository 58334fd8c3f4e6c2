"""One `<item>`: its texts, its responses, and the conditions that score them or pick feedback."""

import html
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from xml.etree.ElementTree import Element, tostring

from assessments.formats.draft import Draft
from assessments.formats.markup import Files, no_files, without_tags
from assessments.formats.numbers import number

RESPONSES = ("response_lid", "response_str", "response_num", "response_xy", "response_grp")
GENERAL_FEEDBACK = ("general_fb", "correct_fb", "general_incorrect_fb")


@dataclass(frozen=True, slots=True)
class Setting:
    """What an item takes from the quiz, group and package around it."""

    tags: tuple[str, ...] = ()
    points: str = ""
    shuffle: bool = False
    files: Files = no_files


@dataclass(frozen=True, slots=True)
class Condition:
    test: Element
    score: Fraction | None
    feedback: tuple[str, ...]

    def values(self, *, negated: bool = False) -> Iterator[tuple[str, str]]:
        """Each response's ident with a value that it must have or, if `negated`, must not."""
        refused = {each for inner in self.test.iter("not") for each in inner.iter("varequal")}
        for each in self.test.iter("varequal"):
            if (each in refused) == negated:
                yield each.get("respident", ""), (each.text or "").strip()


def metadata(element: Element) -> dict[str, str]:
    holder = element.find("itemmetadata" if element.tag == "item" else "qtimetadata")
    fields = () if holder is None else holder.iter("qtimetadatafield")
    return {
        f.findtext("fieldlabel", "").strip(): f.findtext("fieldentry", "").strip() for f in fields
    }


def responses(item: Element) -> list[Element]:
    shown = item.find("presentation")
    return [] if shown is None else [each for each in shown.iter() if each.tag in RESPONSES]


class Item:
    def __init__(self, element: Element, setting: Setting, draft: Draft) -> None:
        self.element = element
        self.setting = setting
        self.draft = draft
        self.metadata = metadata(element)
        self.responses = responses(element)
        self.rewrite: Callable[[str], str] = str
        self._feedback = {each.get("ident"): each for each in element.findall("itemfeedback")}
        self.conditions = [
            _condition(each) for each in element.findall("resprocessing/respcondition")
        ]
        self.scores: dict[tuple[str, str], Fraction] = {}
        self._feedback_on: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
        for condition in self.conditions:
            self._index(condition)

    @property
    def points(self) -> Decimal:
        stated = self.metadata.get("points_possible") or self.metadata.get("cc_weighting")
        return number(self.setting.points or stated or "1")

    def shuffles(self, response: Element) -> bool:
        stated = any(each.get("shuffle", "").lower() == "yes" for each in response.iter())
        return stated or self.setting.shuffle

    def markdown(self, holder: Element | None, rewrite: Callable[[str], str] | None = None) -> str:
        source = "" if holder is None else " ".join(_html(holder))
        return self.draft.markdown((rewrite or self.rewrite)(source), "html", self.setting.files)

    def feedback(self, *idents: str) -> str:
        texts = (self.markdown(self._feedback.get(ident)) for ident in dict.fromkeys(idents))
        return "\n\n".join(filter(None, texts))

    def feedback_on(self, response: Element, value: str, *, negated: bool = False) -> str:
        return self.feedback(
            *self._feedback_on.get((response.get("ident", ""), value, negated), ())
        )

    def score(self, response: Element, value: str) -> Fraction:
        return self.scores.get((response.get("ident", ""), value), Fraction(0))

    def _index(self, condition: Condition) -> None:
        for response, value in condition.values():
            self._feedback_on[response, value, False] += condition.feedback
            if condition.score is not None:
                self.scores.setdefault((response, value), condition.score)
        for response, value in condition.values(negated=True):
            self._feedback_on[response, value, True] += condition.feedback


def plain_text(holder: Element) -> str:
    """The words of a label that is typed, not shown."""
    text = holder.find(".//mattext")
    if text is None or not text.text:
        return ""
    return without_tags(text.text) if _is_html(text) else text.text.strip()


def _condition(element: Element) -> Condition:
    score = None
    for change in element.findall("setvar"):
        if "score" in change.get("varname", "SCORE").lower():
            sign = -1 if change.get("action") == "Subtract" else 1
            score = sign * Fraction(number(change.text or "0"))
    shown = (each.get("linkrefid", "") for each in element.findall("displayfeedback"))
    test = element.find("conditionvar")
    feedback = tuple(ident for ident in shown if ident not in GENERAL_FEEDBACK)
    return Condition(Element("conditionvar") if test is None else test, score, feedback)


def _is_html(text: Element) -> bool:
    return "html" in text.get("texttype", "").lower()


def _html(holder: Element) -> Iterator[str]:
    """The material under an element, apart from that of the responses within it."""
    for child in holder:
        if child.tag in ("mattext", "matemtext"):
            text = child.text or ""
            inner = "".join(tostring(each, "unicode", method="html") for each in child)
            yield (text if _is_html(child) else html.escape(text).replace("\n", "<br>")) + inner
        elif child.tag == "matimage":
            yield f'<img src="{html.escape(child.get("uri", ""))}">'
        elif child.tag in ("mataudio", "matvideo"):
            yield f"<{child.tag[3:]}></{child.tag[3:]}>"
        elif child.tag not in (*RESPONSES, "render_choice", "render_fib"):
            yield from _html(child)
