"""The last few frames and actions, their key/value cache, and the loop that decodes the next frame.

The network sees frame, action, frame ... so with S tokens a frame, cell c of frame t is at position t * (S + 1) + c.
The logits at a position are those of the next cell.
"""

from typing import Literal

import numpy as np

from tileloom.maps import Array
from tileloom.play.game import Game
from tileloom.play.network import Network

# All three give the same frames. The slower two decode token by token, with and without the cache.
Decoding = Literal["drafted", "cached", "plain"]


class Window:
    def __init__(self, network: Network, game: Game, first: Array, decoding: Decoding = "drafted") -> None:
        self.network, self.decoding, self.cells = network, decoding, game.tokens
        self.frames = np.zeros((network.context, self.cells), np.int64)
        self.actions = np.zeros((network.context - 1, len(game.actions)), np.float32)
        self.frames[0] = first
        self.last = 0  # the index of the newest frame
        self.cache = network.empty_cache
        self.valid = 0  # how many positions of the cache match the frames

    def advance(self, action: Array, noise: Array | None) -> Array:
        """The next frame's tokens: in each cell, the largest of the logits plus `noise` [cells, vocabulary]."""
        if self.last + 1 == len(self.frames):
            self._slide()
        self.actions[self.last] = action
        self.last += 1
        frame = self.frames[self.last]
        frame[:] = self.frames[self.last - 1]  # the draft
        start, done = self.last * (self.cells + 1), 0
        while done < self.cells:
            end = self.cells if self.decoding == "drafted" else done + 1
            logits = self._run(start + end - 1)[done - end :]
            chosen = (logits if noise is None else logits + noise[done:end]).argmax(-1)
            wrong = np.flatnonzero(chosen != frame[done:end])
            frame[done:end] = chosen
            if len(wrong):
                # The first correction followed right cells only, so it stands. The rest are the next draft.
                end = done + int(wrong[0]) + 1
            self.valid, done = start + end - 1, end
        return frame

    def correct(self, tokens: Array) -> bool:
        """Replace the newest frame, and say whether that changed it."""
        if len(wrong := np.flatnonzero(tokens != self.frames[self.last])):
            self.frames[self.last] = tokens
            self.valid = min(self.valid, self.last * (self.cells + 1) + int(wrong[0]))
        return len(wrong) > 0

    def _run(self, end: int) -> Array:
        """Logits from the first position that is not cached, up to `end`."""
        start = 0 if self.decoding == "plain" else self.valid
        feeds = {name: cached[:, :, :start] for name, cached in self.cache.items()}
        feeds |= {"frames": self.frames[None], "actions": self.actions[None], "positions": np.arange(start, end)}
        logits, *cache = self.network.run(feeds)
        self.cache = dict(zip(self.cache, cache, strict=True))
        return logits[0]

    def _slide(self) -> None:
        """Keep the newer half. Its frames get new temporal embeddings, so none of the cache holds any longer."""
        kept = len(self.frames) // 2
        self.frames[:kept] = self.frames[-kept:]
        self.actions[: kept - 1] = self.actions[len(self.actions) - kept + 1 :]
        self.last, self.valid = kept - 1, 0
