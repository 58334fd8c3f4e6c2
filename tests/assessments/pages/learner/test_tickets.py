from django.urls import reverse

from tests import stories
from tests.assessments.pages.learner.sitting import Tab


def test_answers_are_saved_after_the_sign_in_has_expired(tab):
    tab.client.cookies.clear()
    assert tab.save("12").status_code == 200
    assert tab.post_form({"q1-0": "13", "q1-revision": 1}).status_code == 302
    assert tab.stored() == {"total": "13"}


def test_a_sign_in_alone_is_not_enough(tab):
    tab.headers = {}
    assert tab.save("12").status_code == 401
    assert tab.status().status_code == 401
    assert tab.post_form({"q1-0": "12", "ticket": ""}).status_code == 401
    assert tab.stored() == {}


def test_a_ticket_opens_only_its_own_attempt(tab, course, quiz):
    classmate = Tab(stories.start(quiz, stories.join(course)))
    classmate.attempt = tab.attempt
    assert classmate.save("12").status_code == 401
    assert classmate.status().status_code == 401


def test_signing_out_ends_a_ticket_until_the_learner_is_back(tab, client):
    client.force_login(tab.attempt.learner)
    client.post(reverse("sign-out"))
    tab.client.cookies.clear()
    assert tab.save("12").status_code == 401
    tab.client.force_login(tab.attempt.learner)
    assert tab.save("12").status_code == 200


def test_an_old_ticket_needs_its_own_learners_sign_in(tab, instructor, later):
    later(hours=25)
    tab.client.force_login(instructor.user)
    assert tab.save("12").status_code == 401
    tab.client.force_login(tab.attempt.learner)
    assert tab.save("12").status_code == 200


def test_a_learner_who_has_left_the_course_cannot_save(tab, learner):
    learner.is_active = False
    learner.save()
    assert tab.save("12").status_code == 404
