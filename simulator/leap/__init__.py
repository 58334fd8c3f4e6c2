"""Scheduling many jobs at once, with exactly the result of stepping through them.

A server (`Lane`, `Pool`, `Batches`, `Windows`) works out who runs each job of a line, and when, in
a tight loop. `Leap` watches its state, and when that repeats, skips every further turn.
`Retries` feeds a server the jobs that fail as well.
"""

from simulator.leap.batches import Batches
from simulator.leap.cycles import Leap, Server
from simulator.leap.polls import Polls
from simulator.leap.pool import Lane, pool_of
from simulator.leap.retries import AtTheBack, AtTheFront, InPlace, Retries
from simulator.leap.threads import by_thread
from simulator.leap.throttle import Lines, throttled
from simulator.leap.windows import Windows

__all__ = [
    "AtTheBack",
    "AtTheFront",
    "Batches",
    "InPlace",
    "Lane",
    "Leap",
    "Lines",
    "Polls",
    "Retries",
    "Server",
    "Windows",
    "by_thread",
    "pool_of",
    "throttled",
]
