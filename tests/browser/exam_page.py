"""The exam page as the browser tests use it."""

from django.urls import reverse
from playwright.sync_api import expect

SAVES = "**/attempts/*/items/*"
expect.set_options(timeout=20_000)


class ExamPage:
    def __init__(self, page, attempt):
        self.page, self.attempt = page, attempt
        self.url = reverse("attempt", args=[attempt.pk])
        self.total = page.get_by_label("The total")
        self.timer = page.get_by_role("timer")

    def open(self):
        self.page.goto(self.url)
        self.page.locator("[data-exam=saving][data-state]").wait_for()
        return self

    def says(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def is_saved(self, **answers):
        self.says("All answers saved")
        assert self.stored() == answers

    def stored(self):
        return self.attempt.items.get(position=1).answers

    def regain_focus(self):
        self.page.evaluate("dispatchEvent(new Event('focus'))")
