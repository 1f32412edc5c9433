"""The `train` method: `tileloom train` as a child process, so that a crash or a cancel costs the server nothing."""

import math
import sys
import time
from itertools import count
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from tempfile import TemporaryDirectory
from threading import Thread
from typing import IO

from tileloom.errors import RequestError
from tileloom.serve.calls import Call
from tileloom.serve.editors.messages import Progress, Trained, TrainParams
from tileloom.serve.methods import ProgressEvent

COMMAND = [sys.executable, "-P", "-X", "utf8", "-m", "tileloom.serve.editors.tethered", "train"]
TICK = 0.5  # seconds
ERROR = "error: "


class Output(Thread):
    """What the child prints."""

    def __init__(self, pipe: IO[str]) -> None:
        super().__init__(daemon=True)
        self._pipe = pipe
        self.last_line = ""
        self.training_since: float | None = None

    def run(self) -> None:
        # A progress bar starts with a carriage return, which ends a line here, and has no end of its own.
        while letter := self._pipe.read(1):
            if letter == "|" and self.last_line.endswith("%"):
                self.training_since = self.training_since or time.monotonic()
            if self.last_line.endswith("\n") and letter != "\n":
                self.last_line = ""
            self.last_line += letter


def train(params: TrainParams, call: Call) -> Trained:
    model = _unused_name(Path(params.folder))
    with TemporaryDirectory(prefix="tileloom-") as run:
        command = [*COMMAND, f"--output={run}", f"--minutes={params.minutes}", f"--export={model}", "--", *params.maps]
        with Popen(command, stdin=PIPE, stdout=PIPE, stderr=STDOUT, encoding="utf-8", errors="replace") as child:
            assert child.stdout
            output = Output(child.stdout)
            output.start()
            try:
                while output.is_alive():
                    call.raise_if_stopped()
                    call.emit(ProgressEvent(call.id, _progress(output.training_since, params.minutes)))
                    output.join(TICK)
                child.wait()  # before its stdin is closed
            except BaseException:
                child.kill()
                output.join()
                raise
    if child.returncode:
        raise RequestError(f"training stopped: {output.last_line.strip().removeprefix(ERROR) or 'it was killed'}")
    return Trained(str(model))


def _progress(since: float | None, minutes: float) -> Progress:
    if since is None:
        return Progress(0, "Reading the maps...")
    passed = (time.monotonic() - since) / 60
    if passed >= minutes:
        return Progress(1, "Saving the model...")
    return Progress(passed / minutes, f"Training: at most {math.ceil(minutes - passed)} min left.")


def _unused_name(folder: Path) -> Path:
    """An earlier model may be in use, or better."""
    names = (folder / ("tileloom.onnx" if number == 1 else f"tileloom-{number}.onnx") for number in count(1))
    return next(name for name in names if not name.exists())
