"""Runs of the simulator, as a question's expressions see them."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import msgspec

import simulator
from assessments.questions.arithmetic import ExpressionError, Meter, number
from assessments.questions.errors import suggestion, unfit
from assessments.questions.expression import Record, Scope
from assessments.questions.numbers import NEVER, exact, plain
from assessments.questions.spec import Spec
from assessments.questions.value import Value

# The simulator's steps for all the runs of one variant.
MAX_WORK = 8_000_000
_LEAST_WORK_OF_A_RUN = 2000
_REMEMBERED_WORK = 4_000_000
FIGURES = frozenset({*simulator.FIGURES, "offsets", "reported_lag"})
_MAY_NEVER_COME = ("drain_time", "catch_up_time")
_TAKING_AN_ARGUMENT = ("percentile", "lag_at", "oldest_age_at", "offsets_at")
_STEP = re.compile(r"[^.\[\]]+")

ScenarioData = dict[str, Any]


class Memory:
    """Results of one question's runs. Its variants often share a scenario."""

    def __init__(self) -> None:
        self._results: dict[bytes, simulator.Result] = {}
        self._work = 0

    def result(self, scenario: ScenarioData) -> simulator.Result:
        key = msgspec.json.encode(scenario)
        if (result := self._results.get(key)) is None:
            result = simulator.run(simulator.Scenario.parse(scenario))
            self._work += result.work + _LEAST_WORK_OF_A_RUN
            if self._work > _REMEMBERED_WORK:
                self._results, self._work = {}, 0
            self._results[key] = result
        return result


class Simulations:
    """The runs of one variant, under one budget. `tie_seed` replaces each scenario's seed."""

    def __init__(self, memory: Memory, tie_seed: int | None = None) -> None:
        self.seed_matters = False
        self._memory = memory
        self._tie_seed = tie_seed
        self._work = 0

    @property
    def spent(self) -> bool:
        return self._work > MAX_WORK

    def result(self, scenario: ScenarioData) -> simulator.Result:
        """A run that a key rests on."""
        if self._tie_seed is not None:
            scenario = {**scenario, "seed": self._tie_seed}
        result = self.example(scenario)
        self.seed_matters |= result.seed_matters
        return result

    def example(self, scenario: ScenarioData) -> simulator.Result:
        if self.spent:
            message = f"The runs of one variant take more than {MAX_WORK:,} simulator steps."
            raise unfit("too-costly", message)
        self._work += _LEAST_WORK_OF_A_RUN
        result = self._memory.result(scenario)
        self._work += result.work
        return result


class Figures(Record):
    """A result, with its figures as exact values. Each is worked out once."""

    def __init__(self, result: Callable[[], simulator.Result]) -> None:
        self._result = result
        self._known: dict[str | tuple[str, Any], Any] = {}
        self._asked = 0

    @staticmethod
    def of(result: simulator.Result) -> "Figures":
        return Figures(lambda: result)

    @cached_property
    def result(self) -> simulator.Result:
        return self._result()

    @property
    def was_read(self) -> bool:
        return "result" in self.__dict__

    def read(self, name: str) -> Any:
        if name not in self._known:
            if name not in FIGURES:
                raise ExpressionError(no_such_figure(name))
            value = getattr(self.result, name)
            self._known[name] = NEVER if value is None and name in _MAY_NEVER_COME else _figure(value)
        return self._known[name]

    def ask(self, name: str, argument: Any) -> Any:
        if name not in _TAKING_AN_ARGUMENT:
            raise ExpressionError(f"a run has no {name}().{suggestion(name, _TAKING_AN_ARGUMENT)}")
        if (question := (name, number(argument))) not in self._known:
            # An answer may take as long as the run did.
            self._asked += max(self.result.work, _LEAST_WORK_OF_A_RUN)
            if self._asked > MAX_WORK:
                raise ExpressionError(f"it calls {name}() too often")
            try:
                self._known[question] = _figure(getattr(self.result, name)(argument))
            except ValueError as error:
                raise ExpressionError(str(error)) from None
        return self._known[question]


def no_such_figure(name: str) -> str:
    return f"A run has no figure {name}.{suggestion(name, FIGURES)}"


def _figure(value: Any) -> Any:
    if isinstance(value, float):
        # Times are whole nanoseconds. What is not, such as a mean, stays inexact.
        return exact(value) if round(value, 9) == value else value
    if isinstance(value, int | str) or value is None:
        return value
    if isinstance(value, simulator.Result):
        return Figures.of(value)
    if isinstance(value, Mapping):
        return {name: _figure(item) for name, item in value.items()}
    if hasattr(value, "_asdict"):
        return _figure(value._asdict())
    return tuple(map(_figure, value))


class Run(Figures):
    """A scenario that is put together and simulated only when something reads it."""

    def __init__(self, make: Callable[[], ScenarioData], among: Simulations, field: str) -> None:
        super().__init__(self._simulate)
        self._make = make
        self._among = among
        self._field = field

    @cached_property
    def scenario(self) -> ScenarioData:
        return self._make()

    def _simulate(self) -> simulator.Result:
        try:
            return self._among.result(self.scenario)
        except simulator.InvalidScenario as error:
            place = f"scenario.{error.field}".rstrip(".")
            if self._field != "scenario":
                place = f"{self._field}: {place}"
            code = "too-costly" if isinstance(error, simulator.OverBudget) else "invalid-scenario"
            raise unfit(code, f"{place}: {error.cause}") from None


class Change(Spec, kw_only=True):
    """`set` changes fields of the scenario, and `then` adds events to it."""

    set: Value | None = None
    then: Value | None = None

    def __post_init__(self) -> None:
        if self.set:
            self.set.expect(fields_of_a_scenario)

    @property
    def changes(self) -> list[Value]:
        return [value for value in (self.set, self.then) if value]

    def run(self, base: Run, scope: Scope, among: Simulations) -> Run:
        if not self.changes:
            return base
        field = self.changes[0].field

        def make() -> ScenarioData:
            try:
                scenario = changed(base.scenario, self.set(scope) if self.set else {}, scope.meter)
            except ExpressionError as error:
                raise unfit("invalid-scenario", f"{field}: {error}") from None
            if self.then:
                events = _listed(scenario.get("events") or []) + _listed(plain(self.then(scope)))
                scenario = {**scenario, "events": events}
            return scenario

        return Run(make, among, field)


def fields_of_a_scenario(value: Any) -> Any:
    if not isinstance(value, dict):
        raise ValueError("expected fields here, written as `name: value`")
    return value


def changed(scenario: ScenarioData, fields: Mapping[str, Any], meter: Meter) -> ScenarioData:
    """A copy of a scenario with some fields, named by dotted paths, given new values."""
    result: ScenarioData = _merged(scenario, plain(dict(fields)), meter)
    old, new = scenario.get("broker"), result.get("broker")
    if isinstance(old, dict) and isinstance(new, dict) and old.get("type") != new.get("type"):
        takes = simulator.BROKER_OPTIONS.get(str(new.get("type")), new)
        left_over = {name for name in old if name not in takes and old[name] == new.get(name)}
        result["broker"] = {name: item for name, item in new.items() if name not in left_over}
        if "partitions" not in takes and "workload" in result:
            result["workload"] = _merged(result["workload"], {"partition": None}, meter)
    return result


def _merged(old: Any, new: Any, meter: Meter) -> Any:
    if not isinstance(new, dict):
        return new
    for path, value in new.items():
        steps = _STEP.findall(path)
        if not 0 < len(steps) <= 10:
            raise ExpressionError(f"`{path[:100]}` is not the name of a field.")
        old = _with(old, steps, value, meter)
    return old


def _with(owner: Any, steps: list[str], value: Any, meter: Meter) -> Any:
    if not steps:
        return _merged(owner, value, meter)
    step, *rest = steps
    meter.spend(1 + len(owner) // 8 if isinstance(owner, list | dict) else 1)
    if not isinstance(owner, list):
        fields = dict(owner) if isinstance(owner, dict) else {}
        if rest or value is not None:
            fields[step] = _with(fields.get(step), rest, value, meter)
        else:
            fields.pop(step, None)
        return fields
    if not step.isdecimal():
        return [_with(item, steps, value, meter) for item in owner]
    if len(step) > 4 or (index := int(step)) >= len(owner):
        raise ExpressionError(f"There is no entry {step} to change.")
    entry = [_with(owner[index], rest, value, meter)] if rest or value is not None else []
    return [*owner[:index], *entry, *owner[index + 1 :]]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
