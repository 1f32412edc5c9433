"""Whether a drawn level is a puzzle that can be solved in the wanted number of pushes."""

from tileloom.errors import counted
from tileloom.maps import Array
from tileloom.puzzles import Pushes, Verdict
from tileloom.puzzles.sokoban.board import Board
from tileloom.puzzles.sokoban.pieces import BOX, GOAL, GROUND, PLAYER
from tileloom.puzzles.sokoban.solver import Solver


def judge(level: Array, wanted: Pushes, known: int | None = None) -> Verdict:
    """`known` is the length of a solution."""
    board = Board(level & GROUND != 0)
    goals, boxes, player = (board.bits(level & piece != 0) for piece in (GOAL, BOX, PLAYER))
    if player.bit_count() != 1:
        return Verdict(f"the last one had {counted(player.bit_count(), 'player')}")
    if boxes.bit_count() != goals.bit_count():
        return Verdict("the last one had not as many boxes as goals")
    if boxes == goals:
        return Verdict("the last one had no box to push")

    found = Solver(board, goals, boxes, player).fewest_pushes(known, give_up_past=wanted.most)
    if found is None:
        return Verdict("the last one had no solution")
    if wanted.holds(found):
        return Verdict(None, found.least if found.least == found.most else None)
    if found.least == found.most:
        return Verdict(f"the last one took {found.least}")
    if wanted.most is not None and found.least > wanted.most:
        return Verdict(f"the last one took {found.least} or more")
    if found.most is None:
        return Verdict("the last one was too hard for the solver, which --no-solvable turns off")
    return Verdict(f"the solver could only tell that the last one took {found.least} to {found.most}")
