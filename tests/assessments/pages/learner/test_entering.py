from django.urls import reverse

from tests.assessments.pages.learner.sitting import words


def link_to(api, quiz):
    body = {"learner": "ada", "quiz": quiz.pk}
    return api.post(reverse("api-links", args=[quiz.course_id]), body).json()["url"]


def test_a_link_signs_a_learner_in_once(api, quiz, client):
    url = link_to(api, quiz)
    assert client.head(url).status_code == 405
    assert "Start the quiz" in words(client.get(url, follow=True))
    assert "Message queues" in words(client.get(reverse("home")))
    client.logout()
    assert "expired or was already used" in words(client.get(url))


def test_a_link_expires(api, quiz, client, later):
    url = link_to(api, quiz)
    later(minutes=6)
    assert client.get(url).status_code == 403
