"""What the simulator refuses, and the budget of work that bounds a run."""

DEFAULT_BUDGET = 4_000_000
STEPS_PER_TRY = 2


class InvalidScenario(ValueError):
    """A scenario that cannot be run. `field` is a dotted path such as `workload[0].jobs`."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(field, cause)
        self.field = field
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.field}: {self.cause}" if self.field else self.cause


class OverBudget(InvalidScenario):
    """A scenario that would take more work to simulate than the caller allows."""


class Budget:
    """Counts steps of work. The count depends on the scenario alone, never on a clock."""

    __slots__ = ("limit", "spent")

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.spent = 0

    def require(self, steps: int) -> None:
        """Refuse now what is sure to be refused later."""
        if self.spent + steps > self.limit:
            raise OverBudget(
                "workload",
                f"simulating this takes more than the budget of {self.limit:,} steps. "
                "Use fewer jobs, or equal job times with no failures or time-outs.",
            )

    def spend(self, steps: int) -> None:
        if self.spent + steps > self.limit:  # Checked here too, to save a call on every try.
            self.require(steps)
        self.spent += steps
