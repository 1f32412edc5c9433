"""The games in progress, for the `play_*` methods."""

import secrets
from collections import OrderedDict
from threading import Lock

from tileloom.errors import RequestError
from tileloom.play.world import WorldModel
from tileloom.serve.messages import MoveParams, Played, SessionParams, StartParams, Stopped

MAX_SESSIONS = 32


class Sessions:
    """A client may vanish without stopping its game, so a new one displaces the one that has been idle longest."""

    def __init__(self) -> None:
        self._players: OrderedDict[str, tuple[WorldModel, Lock]] = OrderedDict()
        self._lock = Lock()

    def start(self, world: WorldModel, params: StartParams) -> Played:
        player, session = world.fork(), secrets.token_hex(8)
        frame = player.reset(params.frame, params.seed, params.temperature)
        with self._lock:
            self._players[session] = player, Lock()
            if len(self._players) > MAX_SESSIONS:
                self._players.popitem(last=False)
        return Played(session, frame.tolist())

    def step(self, params: MoveParams) -> Played:
        with self._lock:
            if params.session not in self._players:
                raise RequestError(f"this game has ended (the server keeps the last {MAX_SESSIONS}); start it again")
            self._players.move_to_end(params.session)
            player, turn = self._players[params.session]
        with turn:
            return Played(params.session, player.step(params.action).tolist())

    def stop(self, params: SessionParams) -> Stopped:
        with self._lock:
            return Stopped(self._players.pop(params.session, None) is not None)
