from datetime import timedelta

import pytest
from django.utils import timezone

from tests import stories
from tests.assessments.pages.learner.sitting import Tab


@pytest.fixture
def tab(quiz, learner):
    return Tab(stories.start(quiz, learner))


@pytest.fixture
def later(monkeypatch):
    """Moves the server's clock on."""
    real_now = timezone.now

    def move(**span):
        monkeypatch.setattr(timezone, "now", lambda: real_now() + timedelta(**span))

    return move


@pytest.fixture
def signed_in(client, learner):
    client.force_login(learner.user)
    return client
