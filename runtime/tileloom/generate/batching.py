"""Running many drawings at once: their questions share passes, and the rules run while the network does."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from tileloom.generate.unmasking import Asking, Feeds
from tileloom.maps import Array

T = TypeVar("T")
Forward = Callable[[Feeds], Array]


@dataclass(frozen=True)
class Capacity:
    workers: int  # passes that can run side by side
    cells: int  # in one pass


def run_alone(drawing: Asking[T], forward: Forward) -> T:
    try:
        feeds = next(drawing)
        while True:
            feeds = drawing.send(forward(feeds))
    except StopIteration as done:
        return done.value


def run_together(drawings: Iterable[Asking[T]], forward: Forward, capacity: Capacity, per_lane: int) -> Iterator[T]:
    """The results in order. Drawings advance in lanes; a finished one makes room for the next.

    Only `forward` runs on other threads, so callbacks need no locks.
    """
    from concurrent.futures import Future, ThreadPoolExecutor

    waiting = enumerate(drawings)
    finished: dict[int, T] = {}
    lanes: deque[tuple[list[tuple[int, Asking[T], Feeds]], list[Future[Array]]]] = deque()
    pool = ThreadPoolExecutor(capacity.workers)

    def advance(answered: Iterable[tuple[int, Asking[T], Array]]) -> None:
        lane: list[tuple[int, Asking[T], Feeds]] = []

        def resume(index: int, drawing: Asking[T], logits: Array | None) -> None:
            try:
                lane.append((index, drawing, next(drawing) if logits is None else drawing.send(logits)))
            except StopIteration as done:
                finished[index] = done.value

        for entry in answered:
            resume(*entry)
        while len(lane) < per_lane and (fresh := next(waiting, None)):
            resume(*fresh, None)
        if lane:
            passes = _passes([feeds for _, _, feeds in lane], capacity.cells)
            lanes.append((lane, [pool.submit(forward, feeds) for feeds in passes]))

    try:
        for _ in range(capacity.workers + 1):
            advance([])
        turn = 0
        while lanes or finished:
            if lanes:
                lane, futures = lanes.popleft()
                ends = np.cumsum([len(feeds["tokens"]) for _, _, feeds in lane])
                answers = np.split(np.concatenate([future.result() for future in futures]), ends[:-1])
                advance((index, drawing, logits) for (index, drawing, _), logits in zip(lane, answers, strict=True))
            while turn in finished:
                yield finished.pop(turn)
                turn += 1
    finally:
        pool.shutdown(cancel_futures=True)


def _passes(questions: list[Feeds], cells: int) -> Iterator[Feeds]:
    feeds = {name: np.concatenate([question[name] for question in questions]) for name in questions[0]}
    rows = max(1, cells // feeds["tokens"][0].size)
    for start in range(0, len(feeds["tokens"]), rows):
        yield {name: values[start : start + rows] for name, values in feeds.items()}
