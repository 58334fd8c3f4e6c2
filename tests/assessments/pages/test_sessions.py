from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from assessments.pages.sessions import Accounts, SessionStore

pytestmark = pytest.mark.django_db


def stored(**values):
    session = SessionStore()
    session.update(values)
    session.save()
    return session.session_key


def test_each_key_loads_its_own_session():
    keys = [stored(number=number) for number in range(2)]
    assert [SessionStore(key)["number"] for key in keys] == [0, 1]


def test_an_expired_session_is_empty_and_its_key_is_not_used_again():
    key = stored(number=1)
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    session = SessionStore(key)
    assert "number" not in session
    session.save()
    assert session.session_key != key


def test_an_erased_user_is_signed_in_as_nobody(learner):
    assert Accounts().get_user(learner.user_id) == learner.user
    assert Accounts().get_user(learner.user_id + 1000) is None


def test_a_late_request_from_an_ended_session_does_not_sign_out_the_next_user(client, learner):
    client.force_login(learner.user)
    Session.objects.all().delete()  # As signing in as someone else does, in another tab.
    response = client.get("/")
    assert response.status_code == 302
    assert "sessionid" not in response.cookies
