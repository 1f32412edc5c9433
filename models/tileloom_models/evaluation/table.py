"""An evaluation as text."""

from collections.abc import Sequence

from tileloom_models.evaluation.layered import LayeredEvaluation
from tileloom_models.evaluation.response import Response
from tileloom_models.evaluation.result import REAL, Evaluation
from tileloom_models.evaluation.satisfaction import ALL

SECTIONS = {
    "likeness to the real maps": (
        ("2x2 pattern divergence", "divergence_2x2", ".3f"),
        ("3x3 pattern divergence", "divergence_3x3", ".3f"),
        ("tell-apart AUC", "tell_apart_auc", ".2f"),
    ),
    "diversity": (
        ("distinct maps", "distinct", ".1%"),
        ("cells that differ between two", "cell_difference", ".1%"),
        ("pattern distance between two", "pattern_distance", ".2f"),
    ),
    "nearest {} map": (
        ("cells that differ, median", "nearest_median", ".1%"),
        ("cells that differ, least", "nearest_least", ".1%"),
        ("near copies", "near_copies", ".1%"),
    ),
}
STACK_FIGURES = (
    ("seams: neighbours that they never have", "seams", ".3f"),
    ("familiar: mixed 4x4 patches that they have", "familiar", ".3f"),
    ("variety: stacks in view, over theirs", "variety", ".3f"),
    ("copied: busy 10x10 patches that they have", "copied", ".3f"),
)


def to_table(evaluation: Evaluation | LayeredEvaluation) -> str:
    parts = [_layered_table(evaluation)] if isinstance(evaluation, LayeredEvaluation) else _tables(evaluation)
    if evaluation.notes:
        parts.append("\n".join(f"note: {note}" for note in evaluation.notes))
    return "\n\n".join(parts)


def _layered_table(evaluation: LayeredEvaluation) -> str:
    scores = evaluation.scores.values()
    rows = [
        ["", *evaluation.scores],
        ["maps", *(str(each.maps) for each in scores)],
        ["returned a map", *(_cell(each.returned, ".1%") for each in scores)],
        ["cells whose stack the model lacks", *(_cell(each.unknown_stacks, ".1%") for each in scores)],
        [f"against the training maps ({evaluation.training_maps})"],
    ]
    for label, name, form in STACK_FIGURES:
        rows.append([f"  {label}", *(_cell(getattr(each, name), form) for each in scores)])
    return aligned(rows)


def _tables(evaluation: Evaluation) -> list[str]:
    columns = [column.replace("_", " ") for column in evaluation.scores]
    scores = evaluation.scores.values()
    rows = [["", *columns], ["maps", *(str(each.maps) for each in scores)], ["rules kept"]]
    rows.append(["  returned a map", *(_cell(each.returned, ".1%") for each in scores)])
    for rule in sorted(dict.fromkeys(rule for each in scores for rule in each.rules), key=lambda rule: rule == ALL):
        rows.append([f"  {rule}", *(_cell(each.rules.get(rule), ".1%") for each in scores)])
    for heading, figures in SECTIONS.items():
        rows.append([heading.format("training" if evaluation.training_maps else "real")])
        rows += [[f"  {label}", *(_cell(getattr(e, name), form) for e in scores)] for label, name, form in figures]
    parts = [aligned(rows)]

    if evaluation.responses:
        rows = [[f"{evaluation.maps_a_level} maps of {evaluation.response_size} a level"], [""]]
        for column in (column for column in columns if column != REAL):
            rows[0] += [column, ""]
            rows[1] += ["obeyed", "mean"]
        for name, levels in evaluation.responses.items():
            for level, row in levels.items():
                rows.append([f"  {name}={level}", *(cell for found in row.values() for cell in _response(found))])
        parts.append(aligned(rows))
    return parts


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """The first column to the left, and the others to the right."""
    widths = [max(len(row[column]) for row in rows if column < len(row)) for column in range(len(rows[0]))]
    lines = (
        name.ljust(widths[0]) + "".join(cell.rjust(width + 3) for cell, width in zip(cells, widths[1:], strict=False))
        for name, *cells in rows
    )
    return "\n".join(line.rstrip() for line in lines)


def _response(found: Response | None) -> tuple[str, str]:
    return ("-", "-") if found is None else (_cell(found.obeyed, ".0%"), _cell(found.mean, ".2f"))


def _cell(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)
