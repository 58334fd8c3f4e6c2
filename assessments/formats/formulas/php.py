"""Moodle's formulas, which are PHP with `{x}` for a variable."""

import re
from collections.abc import Callable, Mapping

from assessments.formats.formulas import terms
from assessments.formats.formulas.terms import Binding, Functions, Reader, Term, call, pattern

_SAME = {
    1: "abs ceil floor round sqrt exp expm1 log10 log1p "
    "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh",
    2: "round log fmod atan2",
    None: "min max",
}
_FUNCTIONS: Functions = {
    **{(name, n): terms.renamed(name) for n, names in _SAME.items() for name in names.split()},
    ("log", 1): terms.renamed("ln"),
    ("pow", 2): lambda base, exponent: terms.arithmetic(base, "**", exponent),
    ("deg2rad", 1): terms.renamed("radians"),
    ("rad2deg", 1): terms.renamed("degrees"),
    ("bindec", 1): pattern("from_base({0}, 2)"),
    ("octdec", 1): pattern("from_base({0}, 8)"),
    ("decbin", 1): pattern("from_base(to_base(trunc({0}), 2), 10)"),
    ("decoct", 1): pattern("from_base(to_base(trunc({0}), 8), 10)"),
    # A variant whose arithmetic has no finite result is never built.
    ("is_finite", 1): pattern("{0} == {0}", Binding.COMPARISON),
    ("is_infinite", 1): pattern("{0} != {0}", Binding.COMPARISON),
    ("is_nan", 1): pattern("{0} != {0}", Binding.COMPARISON),
}
_LEVELS = ["?", "||", "&&", "== != <> === !==", "< <= > >=", "<< >>", "+ -", "* / %", "!", "** ^"]
_COMPARISONS = {"<>": "!=", "===": "==", "!==": "!="}


def translate(formula: str, names: Mapping[str, str], note: Callable[[str], None]) -> str:
    """`names` gives the parameter for each of the question's variables."""
    return _Php(formula, names, note).whole().number()


class _Php(Reader):
    TOKEN = re.compile(
        r"\{[^{}]*\}|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[A-Za-z]\w*"
        r"|\*\*|&&|\|\||[=!]==?|<[=><]|>[=>]|\S"
    )
    PRECEDENCE = {sign: rank for rank, signs in enumerate(_LEVELS, 1) for sign in signs.split()}

    def __init__(self, formula: str, names: Mapping[str, str], note: Callable[[str], None]) -> None:
        pi = Term("acos(-1)" if "pi" in names.values() else "pi")
        super().__init__(formula.strip().removeprefix("="), {**_FUNCTIONS, ("pi", 0): lambda: pi})
        self._names = names
        self._note = note

    def operand(self, token: str) -> Term:
        if token in ("-", "+", "!"):
            term = self.expression(self.PRECEDENCE["!"])
            if token == "!":
                return Term(f"not {term.test(Binding.NOT)}", Binding.NOT)
            return terms.negative(term) if token == "-" else term
        if not token.startswith("{"):
            raise self.refusal(f"has an unexpected {token}")
        if token[1:-1] not in self._names:
            raise self.refusal(f"uses {token}, which has no data set")
        return Term(self._names[token[1:-1]])

    def operation(self, left: Term, operator: str) -> Term:
        if operator == "?":
            then = self.expression()
            self.expect(":")
            return terms.either(left, then, self.expression())
        if operator in ("**", "^"):
            if operator == "^":
                self._note("^ in a formula was read as a power. Moodle computes a bitwise XOR.")
            return terms.arithmetic(left, "**", self.expression(self.PRECEDENCE["!"]))
        right = self.expression(self.PRECEDENCE[operator])
        match operator:
            case "+" | "-" | "*" | "/":
                return terms.arithmetic(left, operator, right)
            case "%":
                return call("fmod", _whole(left), _whole(right))
            case "<<" | ">>":
                scale = terms.arithmetic(Term("2"), "**", _whole(right))
                sign = "*" if operator == "<<" else "/"
                return call("floor", terms.arithmetic(_whole(left), sign, scale))
            case "&&":
                return Term(f"{left.test(Binding.AND)} and {right.test(Binding.AND)}", Binding.AND)
            case "||":
                return Term(f"{left.test()} or {right.test()}", Binding.OR)
            case "!":
                raise self.refusal("has an unexpected !")
        sign = _COMPARISONS.get(operator, operator)
        text = f"{left.number(Binding.SUM)} {sign} {right.number(Binding.SUM)}"
        return Term(text, Binding.COMPARISON)


def _whole(term: Term) -> Term:
    return term if term.text.isdigit() else call("trunc", term)
