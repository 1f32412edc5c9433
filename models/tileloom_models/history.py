"""How a run has gone so far, and its loss plot."""

from dataclasses import dataclass, field
from pathlib import Path

from tileloom.files import replacing

PATIENCE = 5  # validations
WORSE = 1.02


@dataclass
class History:
    step: int = 0
    seconds: float = 0.0
    losses: list[tuple[int, float, float]] = field(default_factory=list)  # step, training, validation

    def __post_init__(self) -> None:
        """It may come from a checkpoint."""
        self.losses = [(int(step), float(training), float(validation)) for step, training, validation in self.losses]
        if type(self.step) is not int or not 0 <= self.step < 2**53 or not 0 <= self.seconds < 2**53:
            raise ValueError("a run's step and seconds must be numbers from 0")

    @property
    def latest_is_best(self) -> bool:
        *earlier, (_, _, latest) = self.losses
        return all(latest < validation for _, _, validation in earlier)

    @property
    def best(self) -> float:
        return min((validation for _, _, validation in self.losses), default=float("inf"))

    @property
    def overfitting(self) -> bool:
        """Validation loss has stayed clearly above its best while training loss went on falling."""
        recent = self.losses[-PATIENCE:]
        if len(self.losses) <= PATIENCE or any(validation <= WORSE * self.best for _, _, validation in recent):
            return False
        return recent[-1][1] < min(self.losses, key=lambda row: row[2])[1]

    def plot(self, path: Path) -> None:
        from matplotlib.figure import Figure

        steps, training, validation = zip(*self.losses, strict=True)
        figure = Figure(figsize=(7, 4), layout="constrained")
        axes = figure.subplots()
        axes.plot(steps, training, ".-", label="training")
        axes.plot(steps, validation, ".-", label="validation (averaged weights)")
        axes.set(xlabel="step", ylabel="loss")
        axes.grid(alpha=0.3)
        axes.legend()
        with replacing(path) as scratch:
            figure.savefig(scratch, format="png")
