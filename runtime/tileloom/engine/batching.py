"""Running many drawings at once: their questions share passes, and the rules run while the network does."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

import numpy as np

from tileloom.maps import Array

T = TypeVar("T")
Feeds = dict[str, Array]
Drawing = Generator[Feeds, Array, T]  # yields feeds, is sent the graph's answer, and returns a T
Forward = Callable[[Feeds], Array]
Lane = list[tuple[int, Drawing[T], Feeds]]  # each drawing with its number and its open question


@dataclass(frozen=True)
class Capacity:
    workers: int  # passes that can run side by side
    cells: int  # in one pass


def run_alone(drawing: Drawing[T], forward: Forward) -> T:
    try:
        feeds = next(drawing)
        while True:
            feeds = drawing.send(forward(feeds))
    except StopIteration as done:
        return done.value


def run_together(
    drawings: Iterable[Drawing[T]], forward: Forward, capacity: Capacity, per_lane: int, on_pass: Callable[[], None]
) -> Iterator[T]:
    """The results in order. Drawings advance in lanes; a finished one makes room for the next.

    Only `forward` runs on other threads, so callbacks need no locks. Raising from `on_pass` cancels.
    """
    from concurrent.futures import Future, ThreadPoolExecutor

    waiting = enumerate(drawings)
    finished: dict[int, T] = {}
    lanes: deque[tuple[Lane[T], list[Future[Array]]]] = deque(([], []) for _ in range(capacity.workers + 1))
    pool = ThreadPoolExecutor(capacity.workers)
    turn = 0
    try:
        while lanes:
            lane, futures = lanes.popleft()
            answers = []
            for future in futures:
                answers.append(future.result())
                on_pass()
            replies = [*_replies(lane, answers)]
            replies += [(index, drawing, None) for index, drawing in islice(waiting, per_lane - len(lane))]
            lane = []
            for index, drawing, logits in replies:
                try:
                    lane.append((index, drawing, next(drawing) if logits is None else drawing.send(logits)))
                except StopIteration as done:
                    finished[index] = done.value
            if replies:
                lanes.append((lane, [pool.submit(forward, feeds) for feeds in _passes(lane, capacity.cells)]))
            while turn in finished:
                yield finished.pop(turn)
                turn += 1
    finally:
        pool.shutdown(cancel_futures=True)


def _passes(lane: Lane[T], cells: int) -> Iterator[Feeds]:
    """The lane's questions, joined and cut into passes of about so many cells."""
    if lane:
        joined = {name: np.concatenate([feeds[name] for _, _, feeds in lane]) for name in lane[0][2]}
        rows = max(1, cells // joined["tokens"][0].size)
        for start in range(0, len(joined["tokens"]), rows):
            yield {name: values[start : start + rows] for name, values in joined.items()}


def _replies(lane: Lane[T], answers: list[Array]) -> Iterator[tuple[int, Drawing[T], Array | None]]:
    if lane:
        logits, end = np.concatenate(answers), 0
        for index, drawing, feeds in lane:
            start, end = end, end + len(feeds["tokens"])
            yield index, drawing, logits[start:end]
