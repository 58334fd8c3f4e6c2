"""Canvas's formulas: lines that run in order, where `^` is a power and `log` is to base 10."""

import re
from collections.abc import Mapping, Sequence

from assessments.formats.errors import Unsupported
from assessments.formats.formulas import terms
from assessments.formats.formulas.terms import Binding, Functions, Reader, Term, call, pattern
from assessments.formats.names import parameter_name

_SAME = {
    1: "abs ceil floor sqrt ln sin cos tan asin acos atan",
    2: "log comb perm",
    None: "min max sum mean median",
}
_FUNCTIONS: Functions = {
    **{(name, n): terms.renamed(name) for n, names in _SAME.items() for name in names.split()},
    ("log", 1): terms.renamed("log10"),
    ("e", 1): terms.renamed("exp"),
    ("e", 0): pattern("exp(1)"),
    ("pi", 0): pattern("acos(-1)"),
    ("deg_to_rad", 1): terms.renamed("radians"),
    ("rad_to_deg", 1): terms.renamed("degrees"),
    ("round", 1): pattern("floor({0} + 0.5)"),  # JavaScript rounds -2.5 up.
    ("fact", 1): pattern("factorial(trunc({0}))"),
    ("sec", 1): pattern("1 / cos({0})", Binding.PRODUCT),
    ("cosec", 1): pattern("1 / sin({0})", Binding.PRODUCT),
    ("cotan", 1): pattern("1 / tan({0})", Binding.PRODUCT),
    ("if", 3): terms.either,
    ("range", None): lambda *all_: terms.arithmetic(call("max", *all_), "-", call("min", *all_)),
}
MAX_LINES = 100


def translate(lines: Sequence[str], names: Mapping[str, str]) -> tuple[dict[str, str], str]:
    """The derived parameters that the lines assign, in order, and the answer's expression."""
    if not 0 < len(lines) <= MAX_LINES:
        raise Unsupported(f"it has {len(lines)} formulas, and needs 1 to {MAX_LINES}")
    scope = {"pi": "pi", "e": "e", **names}
    derived: dict[str, str] = {}
    for line in lines:
        target, _, formula = line.rpartition("=")
        result = _Canvas(formula, scope).whole().number()
        if target := target.strip():
            # A parameter never changes, so a variable that is assigned again takes a new name.
            scope[target] = parameter_name(target, {*names.values(), *derived})
            derived[scope[target]], result = result, scope[target]
    return derived, result


class _Canvas(Reader):
    TOKEN = re.compile(r"[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?|[A-Za-z][\w.]*|\S")
    PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}

    def __init__(self, formula: str, scope: Mapping[str, str]) -> None:
        super().__init__(formula, _FUNCTIONS)
        self._scope = scope

    def operand(self, token: str) -> Term:
        if token == "-":
            return terms.negative(self.expression(self.PRECEDENCE["^"]))
        if token not in self._scope:
            raise self.refusal(f"has an unknown {token}")
        return Term(self._scope[token])

    def operation(self, left: Term, operator: str) -> Term:
        right = self.expression(self.PRECEDENCE[operator])
        return terms.arithmetic(left, operator.replace("^", "**"), right)
