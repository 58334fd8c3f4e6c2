"""Question files, their variants and their grading. Nothing here knows of Django."""

from assessments.questions.errors import InvalidQuestion, Problem, UnfitVariant
from assessments.questions.outcome import Graded, GradedPart, Reading
from assessments.questions.prose import TIMELINE_MARKER, Prose
from assessments.questions.sheet import Control, Option, Sheet, SheetPart
from assessments.questions.variant import Key, Variant

__all__ = [
    "TIMELINE_MARKER",
    "Control",
    "Graded",
    "GradedPart",
    "InvalidQuestion",
    "Key",
    "Option",
    "Problem",
    "Prose",
    "Reading",
    "Sheet",
    "SheetPart",
    "UnfitVariant",
    "Variant",
]
