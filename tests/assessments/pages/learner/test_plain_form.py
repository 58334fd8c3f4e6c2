import pytest

from tests import stories
from tests.assessments.pages import samples
from tests.assessments.pages.learner.sitting import Tab, words


def test_a_post_saves_answers_and_flags_and_goes_on(tab):
    overview = tab.url("attempt-submit")
    response = tab.post_form({"q1-0": "12", "q1-flag": "on", "next": overview})
    assert response.url == overview
    assert tab.stored() == {"total": "12"}
    assert "Flagged" in words(tab.client.get(overview))


@pytest.mark.parametrize("elsewhere", ["https://example.org/", "//example.org/", "home"])
def test_it_leads_only_to_our_own_pages(tab, elsewhere):
    assert tab.post_form({"next": elsewhere}).url == tab.url("attempt")


def test_an_unchanged_form_saves_nothing(course, learner):
    attempt = stories.start(stories.published_quiz(course, samples.ESSAY), learner)
    stories.save(attempt, why="One\nTwo")
    Tab(attempt).post_form({"q1-0": "One\r\nTwo"})
    assert attempt.items.get().revision == 1


def test_a_stale_form_leaves_alone_what_it_did_not_change(course, learner):
    tab = Tab(stories.start(stories.published_quiz(course, samples.EVERY_PART), learner))
    stories.save(tab.attempt, name="FIFO")
    assert tab.post_form({"q1-0": "4"}).status_code == 302
    assert tab.stored() == {"name": "FIFO", "busy": "4"}


def test_a_stale_form_asks_before_replacing_a_newer_answer(tab):
    stories.save(tab.attempt, total="13")
    response = tab.post_form({"q1-0": "12"})
    assert response.status_code == 409
    assert 'value="12"' in response.text
    assert 'name="q1-revision" value="1"' in response.text
    assert tab.stored() == {"total": "13"}

    tab.post_form({"q1-0": "12", "q1-revision": 1})
    assert tab.stored() == {"total": "12"}


def test_a_post_after_the_end_changes_nothing_and_says_why(tab):
    stories.submit(tab.attempt)
    assert "already been submitted" in words(tab.post_form({"q1-0": "12"}))
    assert tab.stored() == {}


def test_an_incomplete_form_blanks_nothing(tab):
    stories.save(tab.attempt, total="13")
    response = tab.client.post(tab.url("attempt-answers"), {"ticket": tab.setup["ticket"]})
    assert response.status_code == 400
    assert tab.stored() == {"total": "13"}
