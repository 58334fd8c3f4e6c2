from functools import cached_property

import msgspec
from django.db import models

from assessments.models.accounts import User
from assessments.models.attempts import Attempt, AttemptItem
from assessments.models.bank import Template
from assessments.models.fields import points_field
from assessments.models.quizzes import Quiz
from assessments.rules.scoring import ItemMark, Remark, RulingKind


class Grade(models.Model):
    """An attempt's score at one time. A change adds a grade and keeps the old one."""

    class Cause(models.TextChoices):
        SUBMISSION = "submission"
        DEADLINE = "deadline"
        SIMULATION = "simulation"
        OVERRIDE = "override"
        REGRADE = "regrade"
        UNDO = "undo"

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="grades")
    score = points_field()
    max_score = points_field()
    penalty = points_field(default=0, help_text="Points already taken off for lateness.")
    is_pending = models.BooleanField(help_text="A part waits for a worker or a marker.")
    marks_json = models.TextField()
    remarks_json = models.TextField(
        help_text="Apart from the marks, which statistics read in bulk."
    )
    cause = models.CharField(max_length=12, choices=Cause)
    reason = models.TextField(blank=True)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.score} of {self.max_score}"

    @cached_property
    def marks(self) -> list[ItemMark]:
        """One for each item, by position."""
        return msgspec.json.decode(self.marks_json, type=list[ItemMark])

    @cached_property
    def remarks(self) -> list[list[Remark]]:
        """One for each part of each item."""
        return msgspec.json.decode(self.remarks_json, type=list[list[Remark]])


class Override(models.Model):
    """Points set by hand for one part. The newest stands, and no regrade touches it."""

    item = models.ForeignKey(AttemptItem, models.CASCADE, related_name="overrides")
    part = models.CharField(max_length=200)
    points = points_field(null=True, help_text="Empty: grade the part automatically again.")
    reason = models.TextField(max_length=2000)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.part}: {self.points}"


class Ruling(models.Model):
    """A question, or one part of it, that is dropped or given to everyone in a quiz."""

    quiz = models.ForeignKey(Quiz, models.CASCADE, related_name="rulings")
    template = models.ForeignKey(Template, models.CASCADE, related_name="+")
    part = models.CharField(max_length=200, blank=True, help_text="Empty: the whole question.")
    kind = models.CharField(max_length=12, choices={kind.value: kind.value for kind in RulingKind})

    def __str__(self) -> str:
        return f"{self.kind} {self.template}"
