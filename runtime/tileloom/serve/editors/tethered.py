"""The `tileloom` command, which ends when its stdin closes: an editor may kill the server that started it."""

import os
import runpy
from threading import Thread


def _end_with_stdin() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    Thread(target=_end_with_stdin, daemon=True).start()
    runpy.run_module("tileloom", run_name="__main__")
