"""Django's sessions and sign-ins, with the two queries that begin every page compiled."""

from datetime import datetime
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from assessments.models.accounts import User
from assessments.models.compiled import compiled


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for data in _live_sessions(self.session_key, timezone.now()):
            return self.decode(data)
        self._session_key = None  # A key that nothing is stored under is never adopted.
        return {}

    def is_empty(self) -> bool:
        # Else a late reply to an ended session would delete the cookie of the one after it.
        return self.modified and super().is_empty()


class Accounts(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(iter(_users(user_id)), None)


@compiled
def _live_sessions(key: str | None, now: datetime) -> QuerySet[Session, str]:
    sessions = Session.objects.filter(session_key=key, expire_date__gt=now)
    return sessions.values_list("session_data", flat=True)


@compiled
def _users(user_id: int) -> QuerySet[User]:
    return User.objects.filter(pk=user_id)
