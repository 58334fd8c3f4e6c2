"""Question files, their variants and their grading. Nothing here knows of Django."""

from assessments.questions.building import accept, build, explanation_html
from assessments.questions.checking import Report, check
from assessments.questions.errors import InvalidQuestion, Problem, UnfitVariant
from assessments.questions.grading import grade, read
from assessments.questions.images import media_type, with_image_data
from assessments.questions.outcome import Graded, GradedPart, Reading
from assessments.questions.parsing import parse
from assessments.questions.parts.base import PartKey
from assessments.questions.pool import draw_pool
from assessments.questions.prose import TIMELINE_MARKER, Prose
from assessments.questions.question import Question, is_a_name
from assessments.questions.schema import json_schema
from assessments.questions.screening import looks_fit
from assessments.questions.sheet import Control, Option, Sheet, SheetPart
from assessments.questions.value import evaluate, typed_pin
from assessments.questions.variant import Key, Variant
from assessments.questions.yamlfile import line_of, load_yaml

__all__ = [
    "TIMELINE_MARKER",
    "Control",
    "Graded",
    "GradedPart",
    "InvalidQuestion",
    "Key",
    "Option",
    "PartKey",
    "Problem",
    "Prose",
    "Question",
    "Reading",
    "Report",
    "Sheet",
    "SheetPart",
    "UnfitVariant",
    "Variant",
    "accept",
    "build",
    "check",
    "draw_pool",
    "evaluate",
    "explanation_html",
    "grade",
    "is_a_name",
    "json_schema",
    "line_of",
    "load_yaml",
    "looks_fit",
    "media_type",
    "parse",
    "read",
    "typed_pin",
    "with_image_data",
]
