"""Consumers that each take a batch when free, and run its jobs one after another."""

from bisect import bisect_right
from collections import deque
from collections.abc import Hashable, Sequence
from heapq import heappop, heappush

from simulator.consumers import Consumer
from simulator.leap.cycles import SEAT_BITS, SEAT_MASK, Server, Walk
from simulator.pauses import Pauses
from simulator.scenario import FOREVER


class Batches(Server):
    """`span` caps the jobs from the oldest unfinished batch to the newest job taken."""

    def __init__(self, consumers: list[Consumer], size: int, span: int = FOREVER) -> None:
        self._consumers, self._size, self._most = consumers, size, span
        self._idle = list(range(len(consumers)))
        self._busy: list[int] = []
        self._behind: deque[tuple[int, int]] = deque()
        """The end and the size of each batch in the span, other than the one being filled."""
        self._span = 0
        self._now = 0
        """When the batch being filled was taken. It has `_filled` jobs and ends at `_end`."""
        self._seat = self._filled = self._room = self._end = 0

    @property
    def round(self) -> int:
        return min(len(self._consumers) * self._size, self._most)

    def _close(self) -> None:
        if self._filled:
            heappush(self._busy, self._end << SEAT_BITS | self._seat)
            if self._most < FOREVER:
                self._behind.append((self._end, self._filled))
                self._span += self._filled
        self._filled = self._room = 0

    def _advance(self, now: int) -> None:
        """Move on to the first time from `now` at which a batch could be taken."""
        busy, behind = self._busy, self._behind
        now = max(now, self._now, 0 if self._idle else busy[0] >> SEAT_BITS)
        while behind and (behind[0][0] <= now or self._span >= self._most):
            end, size = behind.popleft()
            now = max(now, end)
            self._span -= size
        latest = now << SEAT_BITS | SEAT_MASK
        while busy and busy[0] <= latest:
            heappush(self._idle, heappop(busy) & SEAT_MASK)
        self._now = now

    def _open(self, arrival: int, pauses: Pauses) -> None:
        self._close()
        self._advance(arrival)
        if pauses.ends:
            self._advance(pauses.resume(self._now))
        self._seat, self._end = heappop(self._idle), self._now
        self._room = min(self._size, self._most - self._span)

    def walk(self, arrivals: Sequence[int], times: Sequence[int], pauses: Pauses) -> Walk:
        starts: list[int] = []
        ends: list[int] = []
        numbers: list[int] = []
        done = 0
        while done < len(times):
            if not self._room or arrivals[done] > self._now:
                self._open(arrivals[done], pauses)
            stop = bisect_right(arrivals, self._now, done, min(done + self._room, len(times)))
            consumer, end = self._consumers[self._seat], self._end
            pause = pauses.next_stop(end)
            for time in times[done:stop]:
                if end >= pause:
                    end = pauses.resume(end)
                starts.append(end)
                end += consumer.time_for(time) if consumer.factor else time
                ends.append(end)
            numbers += [consumer.number] * (stop - done)
            self._end, self._filled = end, self._filled + stop - done
            self._room -= stop - done
            done = stop
        return starts, ends, numbers

    def look(self, arrival: int) -> tuple[int, Hashable]:
        if not self._room or arrival > self._now:
            self._close()
            self._advance(arrival)
        now = self._now
        return now, (
            (self._seat, self._filled, self._room, self._end - now) if self._room else None,
            frozenset([key - (now << SEAT_BITS) for key in self._busy]),
            tuple([(end - now, size) for end, size in self._behind]),
        )

    def shift(self, time: int) -> None:
        self._now += time
        self._end += time
        self._busy = [key + (time << SEAT_BITS) for key in self._busy]
        self._behind = deque([(end + time, size) for end, size in self._behind])
