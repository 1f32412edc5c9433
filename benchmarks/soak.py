"""Sends `tileloom serve` a mix of good and malformed requests from several clients, and checks every answer.

python benchmarks/soak.py [--requests 10000] [--clients 8] [--transport http|stdio]

Good requests must give the library's own maps, and bad ones the right kind of error. Over stdio, where a server has
one parent, the clients' requests share the pipe, one in flight for each.
"""

import json
import random
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import click
import psutil

from tileloom import Generator
from tileloom.serve.wire import MAX_BYTES
from tileloom_plugins.python.client import HttpClient, Message, StdioClient

ROUNDS = 10  # memory is read after each
SERVE = ["--model", "tower", "--device", "cpu"]


@dataclass(frozen=True)
class Case:
    request: bytes | Message
    expected: Any  # an error's kind, or the maps' tiles

    def encode(self, number: int) -> bytes:
        return self.request if isinstance(self.request, bytes) else json.dumps({"id": number, **self.request}).encode()

    def is_answered(self, number: int, messages: list[Message]) -> bool:
        if any(message["id"] != (None if isinstance(self.request, bytes) else number) for message in messages):
            return False
        if "error" in messages[-1]:
            return messages[-1]["error"]["kind"] == self.expected
        maps = [message["map"] for message in messages if "map" in message] + messages[-1]["result"]["maps"]
        return [drawn["tiles"] for drawn in maps] == self.expected


OVERSIZED, OVERDEEP = Case(b"[" + b" " * MAX_BYTES + b"]", "limit"), Case(b"[" * 100_000, "limit")


def generate(**params: Any) -> Message:
    return {"method": "generate", "params": params}


def good_cases() -> list[Case]:
    tower, cases = Generator.load("tower", "cpu"), []
    for seed in range(12):
        small = {"seed": seed, "width": 5 + seed % 3, "height": 6, "steps": 2}
        redraw = {"source": tower.generate(**small)[0].tiles.tolist(), "region": [1, 1, 3, 3]}
        for options, delivery in (
            ({}, {}),
            (redraw, {}),
            ({"counts": {"door": [1, 3]}, "ban": ["resource"]}, {"watch": True}),
            ({"n": 2}, {"stream": True}),
        ):
            tiles = [result.tiles.tolist() for result in tower.generate(**small, **options)]
            cases.append(Case(generate(**small, **options, **delivery), tiles))
    return cases


def bad_cases() -> list[Case]:
    whole = json.dumps(generate(seed=1, counts={"door": [1, 3]})).encode()
    junk = [b"hello", b"\xff\xfe\x00", b"[]", b"null", b'{"id": {}}', b'{"id": "\xc3"}', whole + whole]
    junk += [whole[:end] for end in range(1, len(whole), 11)]
    strange = [{}, {"method": "explode"}, {"method": 3}, {"method": "hello", "protocol": 2}]
    wrong = [
        *(generate(**{name: "maps/floor.txt"}) for name in ("source", "like", "model", "n", "region", "colour")),
        *(generate(**{name: -1}) for name in ("seed", "width", "n", "steps", "temperature", "counts")),
        generate(width=10**6),
        generate(seed=2**64),
        generate(conditions={"monster": "plenty"}),
        generate(source=[[0, 1], [0]]),
        generate(source=[[99] * 5] * 5, vary=0.5),
        {"method": "play_step", "params": {"session": "none", "action": "up"}},
    ]
    return [
        *(Case(request, "protocol") for request in junk + strange),
        *(Case(request, "request") for request in wrong),
        Case(generate(counts={"door": 1000}), "rule"),
        Case(generate(n=10**8), "limit"),
        OVERDEEP,
        OVERSIZED,
    ]


Work = list[tuple[int, Case]]
Runner = Callable[[Work], int]  # returns how many answers were wrong


def over_http(clients: int) -> tuple[subprocess.Popen[Any], Runner]:
    command = [sys.executable, "-m", "tileloom", "serve", "--port", "0", "--no-browser", *SERVE]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    url = re.findall(r"http\S+", process.stderr.readline())[0]

    def one_client(work: Work) -> int:
        with HttpClient(url) as client:
            return sum(not case.is_answered(n, list(client.exchange(case.encode(n)))) for n, case in work)

    def run(work: Work) -> int:
        with ThreadPoolExecutor(clients) as pool:
            return sum(pool.map(one_client, [work[first::clients] for first in range(clients)]))

    return process, run


def over_stdio(clients: int) -> tuple[subprocess.Popen[Any], Runner]:
    process = StdioClient(*SERVE).process

    def together(work: Work) -> int:
        process.stdin.write(b"".join(case.encode(number) + b"\n" for number, case in work))
        process.stdin.flush()
        heard, replies = defaultdict(list), 0
        while replies < len(work):
            message = json.loads(process.stdout.readline())
            heard[message["id"]].append(message)
            replies += "result" in message or "error" in message
        # Lines that have no id are refused in the order that they came in.
        return sum(not case.is_answered(n, heard[n] or [heard[None].pop(0)]) for n, case in work)

    return process, lambda work: sum(together(work[at : at + clients]) for at in range(0, len(work), clients))


def milliseconds(run: Runner, case: Case) -> float:
    start = time.perf_counter()
    run([(0, case)])
    return round(1000 * (time.perf_counter() - start), 1)


@click.command(help=__doc__)
@click.option("--requests", default=10_000, show_default=True)
@click.option("--clients", default=8, show_default=True)
@click.option("--transport", type=click.Choice(["http", "stdio"]), default="http", show_default=True)
@click.option("--idle", default=10.0, show_default=True, help="Seconds to watch the idle server for.")
def main(requests: int, clients: int, transport: str, idle: float) -> None:
    rng, pools = random.Random(0), (good_cases(), bad_cases())
    work = [(number, rng.choice(rng.choice(pools))) for number in range(requests)]
    process, run = {"http": over_http, "stdio": over_stdio}[transport](clients)
    try:
        server, wrong, memory = psutil.Process(process.pid), 0, []
        for part in range(ROUNDS):
            wrong += run(work[part::ROUNDS])
            memory.append(round(server.memory_info().rss / 2**20, 1))
        report = {
            "requests": requests,
            "malformed": sum(isinstance(case.expected, str) for _, case in work),
            "wrong_answers": wrong,
            "memory_mib": memory,
            "oversized_refused_ms": milliseconds(run, OVERSIZED),
            "overdeep_refused_ms": milliseconds(run, OVERDEEP),
            "idle_percent_of_a_core": server.cpu_percent(idle) if idle else None,
            "survived": process.poll() is None,
        }
    finally:
        process.terminate()
        process.wait()
    click.echo(json.dumps(report))
    sys.exit(bool(wrong) or not report["survived"])


if __name__ == "__main__":
    main()
