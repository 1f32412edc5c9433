"""The one budget that every way of drawing a map again is paid from."""

from collections import Counter

from tileloom.errors import RuleError


class Unfit(Exception):
    """This try has failed, though another may not. `what` is the rule or the step that it failed by."""

    def __init__(self, what: str, because: str) -> None:
        super().__init__(f"{what}: {because}")
        self.what = what


class Tries:
    def __init__(self, limit: int, seed: int) -> None:
        self.limit, self.left, self.seed = limit, limit, seed
        self.spent: Counter[str] = Counter()  # by what failed
        self.last: dict[str, Unfit] = {}

    def spend(self, failure: Unfit, tries: int = 1) -> None:
        """With the last try, raise the commonest kind of failure."""
        self.spent[failure.what] += tries
        self.last[failure.what] = failure
        self.left -= tries
        if self.left <= 0:
            [(what, _)] = self.spent.most_common(1)
            raise RuleError(
                f"no map was found in {self.limit} tries (seed {self.seed}). Most failed on {self.last[what]}."
                " Loosen a rule, draw a larger area, or raise tries"
            )
