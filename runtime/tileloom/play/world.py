"""Playing a game without the game."""

import json
import secrets
from numbers import Integral, Real
from typing import Any

import numpy as np

from tileloom.engine.manifest import reading
from tileloom.engine.model import Model
from tileloom.errors import RequestError
from tileloom.files import PathLike
from tileloom.maps import Array
from tileloom.play.game import KIND, Game
from tileloom.play.network import Network, OnnxNetwork
from tileloom.play.window import Decoding, Window

MAX_TEMPERATURE = 1000


class WorldModel:
    """One player's game. A frame is tile ids [height, width], or uint8 RGB [height, width, 3]."""

    def __init__(self, game: Game, network: Network, decoding: Decoding = "drafted") -> None:
        self.game, self.network, self.decoding = game, network, decoding
        self.actions, self.tileset, self.device = game.actions, game.tileset, network.device
        self.seed, self.temperature, self.steps = 0, 0.0, 0
        self._window: Window | None = None

    @classmethod
    def load(cls, model: PathLike = "sokoban-world", device: str = "auto", threads: int = 1) -> "WorldModel":
        """`model` is a bundled name or an exported file. A pass is so small that more `threads` seldom help."""
        opened = Model(model, KIND, device, threads)
        with reading(opened.path):
            game = Game.from_manifest(opened.manifest)
            graph = opened.inputs["frames"][2], opened.inputs["actions"][2], opened.outputs["logits"][-1]
            if (game.tokens, len(game.actions), game.vocabulary) != graph:
                raise ValueError("its size, actions or vocabulary are not those of the graph")
            return cls(game, OnnxNetwork(opened))

    def fork(self) -> "WorldModel":
        """Another player on the same loaded graph, to be `reset`. Each player may have a thread of its own."""
        return WorldModel(self.game, self.network, self.decoding)

    def describe(self) -> dict[str, Any]:
        description = self.game.to_manifest() | {"context": self.network.context, "device": self.device}
        return json.loads(json.dumps(description))

    def reset(self, frame: Any, seed: int | None = None, temperature: float = 0.0) -> Array:
        """Start from `frame`, and return it as the model sees it.

        At temperature 0 each cell gets its likeliest token. At 1, outcomes are as frequent as in the recorded play,
        and `seed` repeats them.
        """
        if seed is not None and (not isinstance(seed, Integral) or seed < 0):
            raise RequestError(f"the seed must be a whole number from 0, not {seed!r}")
        if not isinstance(temperature, Real) or not 0 <= temperature <= MAX_TEMPERATURE:
            raise RequestError(f"the temperature must be from 0 to {MAX_TEMPERATURE}, not {temperature!r}")
        tokens = self.tokens(frame)
        self._window = Window(self.network, self.game, tokens, self.decoding)
        self.seed = secrets.randbits(53) if seed is None else int(seed)
        self.temperature, self.steps = float(temperature), 0
        return self._frame(tokens)

    def step(self, action: Any) -> Array:
        """The frame after `action`: a name, an index, or a vector if actions are continuous."""
        window, vector, noise = self._started(), self.game.action_vector(action), None
        if self.temperature:
            # Keyed by seed, frame and cell, so a cell draws the same token in however many passes it is decoded.
            rng = np.random.default_rng([self.steps, self.seed])
            noise = self.temperature * rng.gumbel(size=(self.game.tokens, self.game.vocabulary))
        self.steps += 1
        return self._frame(window.advance(vector, noise))

    def correct(self, frame: Any) -> bool:
        """Put `frame` in the place of the latest one, keeping the memory of those before. True if the two differ."""
        return self._started().correct(self.tokens(frame))

    def tokens(self, frame: Any) -> Array:
        """The frame's tokens, in raster order."""
        checked = self.game.checked_frame(frame)
        return checked.ravel() if self.tileset else self.network.encode(checked[None])[0]

    def _started(self) -> Window:
        if self._window is None:
            raise RequestError("there is no frame yet; call reset(frame) first")
        return self._window

    def _frame(self, tokens: Array) -> Array:
        if self.tileset:
            return tokens.reshape(self.game.grid).copy()
        return (self.network.decode(tokens[None])[0].clip(0, 1) * 255).round().astype(np.uint8)
