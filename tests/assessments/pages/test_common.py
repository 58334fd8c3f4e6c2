import gzip
import re

from django.urls import reverse


def test_the_first_faulty_field_takes_the_focus(client, course, instructor):
    client.force_login(instructor.user)
    response = client.post(reverse("embeds", args=[course.pk]), {"title": "A", "scenario": "x"})
    assert response.status_code == 400
    assert re.findall(r'name="(\w+)"[^>]* autofocus', response.text) == ["scenario"]


def test_a_page_is_compressed(client, course, learner):
    client.force_login(learner.user)
    response = client.get(reverse("home"), headers={"Accept-Encoding": "gzip"})
    assert course.title in gzip.decompress(response.content).decode()
