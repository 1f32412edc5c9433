from itertools import permutations

import numpy as np
import pytest

from sokoban_oracle import fewest_pushes
from tileloom.puzzles import Pushes
from tileloom.puzzles.sokoban import solver
from tileloom.puzzles.sokoban.board import Board, cells_in
from tileloom.puzzles.sokoban.judging import judge
from tileloom.puzzles.sokoban.pairing import Pairing
from tileloom.puzzles.sokoban.pieces import BY_GLYPH, GROUND

ANY = Pushes(1, None)


def level_of(text):
    return np.array([[0 if g == "#" else GROUND | BY_GLYPH.get(g, 0) for g in row] for row in text.splitlines()])


def random_room(rng):
    """It has no outer wall. Some have a box or the player on a goal."""
    boxes = int(rng.integers(1, 4))
    glyphs = np.where(rng.random(30) < 0.1, "#", " ")
    inner = rng.permutation([y * 6 + x for y in range(1, 4) for x in range(1, 5)])
    glyphs[inner[:boxes]], glyphs[inner[boxes]] = "$", "@"
    for cell in rng.choice(30, boxes, replace=False):
        glyphs[cell] = {"$": "*", "@": "+"}.get(glyphs[cell], ".")
    return "\n".join(map("".join, glyphs.reshape(5, 6)))


def test_it_finds_the_fewest_pushes_or_that_there_is_no_solution():
    rng = np.random.default_rng(0)
    rooms = [random_room(rng) for _ in range(60)]
    expected = [fewest_pushes(room) or None for room in rooms]
    verdicts = [judge(level_of(room), ANY) for room in rooms]
    assert [verdict.pushes for verdict in verdicts] == expected
    assert [verdict.flaw is None for verdict in verdicts] == [pushes is not None for pushes in expected]
    assert 5 < expected.count(None) < 55


def test_a_search_that_runs_out_claims_no_count_and_no_range(monkeypatch):
    level = level_of("########\n#      #\n# $$@  #\n#  #$  #\n#...   #\n########")
    pushes = judge(level, ANY).pushes
    monkeypatch.setattr(solver, "EFFORT", 3)
    assert "too hard" in judge(level, ANY).flaw
    assert judge(level, ANY, known=pushes + 2) == (None, None)
    assert "could only tell" in judge(level, Pushes(1, pushes), known=pushes + 2).flaw


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("#@*  #", "no box to push"),
        ("#@$.@#", "2 players"),
        ("# $. #", "0 players"),
        ("#@$..#", "not as many"),
        ("#@$$..#", "no solution"),
    ],
)
def test_what_is_no_puzzle_is_a_flaw(text, words):
    assert words in judge(level_of(text), ANY).flaw


def test_a_pairing_is_the_cheapest_however_its_boxes_have_moved():
    rng, board = np.random.default_rng(1), Board(np.ones((8, 8), bool))
    cells = rng.permutation([y * board.stride + x for y in range(1, 7) for x in range(1, 7)]).tolist()
    boxes, goals = sum(1 << cell for cell in cells[:5]), sum(1 << cell for cell in cells[5:10])
    pairing, inner = Pairing(board, boxes, goals), sum(1 << cell for cell in cells)
    for _ in range(60):
        moves = list(board.pushes(boxes, board.ground, inner))
        box, step = moves[rng.integers(len(moves))]
        pairing, boxes = pairing.moved(box, step), boxes ^ 1 << box ^ 1 << box + step
        rows = [pairing.distances[cell] for cell in cells_in(boxes)]
        assert pairing.cost == min(sum(map(list.__getitem__, rows, order)) for order in permutations(range(5)))
