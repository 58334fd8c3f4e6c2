from django.db import models

from assessments.models.accounts import User
from assessments.models.courses import Course, Role


class Invitation(models.Model):
    """A link that gives the account with this address a role, making the account if need be."""

    email = models.EmailField()
    digest = models.CharField(max_length=64, unique=True)
    course = models.ForeignKey(
        Course, models.CASCADE, null=True, blank=True, related_name="invitations"
    )
    role = models.PositiveSmallIntegerField(choices=Role, null=True, blank=True)
    can_create_courses = models.BooleanField(default=False)
    is_operator = models.BooleanField(default=False)
    resets_password = models.BooleanField(default=False)
    invited_by = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation for {self.email}"


class PasswordTry(models.Model):
    """A wrong password, or one that is being checked, counted against one limit."""

    counter = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        verbose_name_plural = "password tries"

    def __str__(self) -> str:
        return f"Try {self.pk}"
