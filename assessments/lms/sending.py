"""Sending one batch of messages to one receiver. It runs on its own thread, with no database."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from assessments.lms import gradebook, http, outcomes
from assessments.lms.access import Access, NotPermitted
from assessments.lms.outcomes import Outcome, Verdict
from assessments.lms.reports import Message

log = logging.getLogger(__name__)

BATCH_SECONDS = 5
# One failure may be about one learner. This many in a row are about the receiver.
FAILURES_IN_A_ROW = 3

Send = Callable[[Message], Outcome]


@dataclass(kw_only=True)
class Column:
    """A link's gradebook column, which is looked for if the launch did not name it."""

    access: Access
    url: str
    columns_url: str
    link_id: str
    description: dict[str, Any]
    refusal: Outcome | None = None

    def send(self, message: Message) -> Outcome:
        return self.refusal or self._find() or gradebook.send_score(self.access, self.url, message)

    def _find(self) -> Outcome | None:
        try:
            if not self.access.allows(gradebook.POST_SCORES):
                raise NotPermitted("The platform does not allow this tool to send grades.")
            self.url = self.url or gradebook.find_or_create_column(
                self.access, self.columns_url, self.link_id, self.description
            )
        except NotPermitted as error:
            self.access.forget_token()  # The next one may be granted more.
            self.refusal = Outcome(Verdict.REFUSED, str(error))
        except http.NoAnswer as error:
            return Outcome(Verdict.UNREACHED, str(error))
        return self.refusal


def send_batch(
    letters: Sequence[tuple[Send, Message]], clock: Callable[[], datetime]
) -> list[Outcome]:
    """The outcomes of as many as were tried, in order."""
    started = time.monotonic()
    tried: list[Outcome] = []
    for send, message in letters:
        tried.append(_try(send, message, clock))
        if needs_pause(tried) or time.monotonic() - started > BATCH_SECONDS:
            break
    return tried


def needs_pause(tried: Sequence[Outcome]) -> bool:
    last = tried[-FAILURES_IN_A_ROW:]
    if last and (last[-1].verdict is Verdict.THROTTLED or last[-1].retry_after):
        return True
    return sum(outcome.is_failure for outcome in last) == FAILURES_IN_A_ROW


def _try(send: Send, message: Message, clock: Callable[[], datetime]) -> Outcome:
    try:
        return send(message)
    except http.CallFailed as error:
        return outcomes.of_failure(error, clock())
    except Exception:
        log.exception("Sending a score failed.")
        return Outcome(Verdict.UNSURE, "simgrade failed to send it. The operator's log says why.")
