"""Reading a formula by precedence, and writing it with only the brackets that it needs."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import partial

from assessments.formats.errors import Unsupported

MAX_FORMULA_LENGTH = 4000
MAX_FORMULA_DEPTH = 60


class Binding(IntEnum):
    """How tightly a written expression holds together."""

    CONDITION = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    SIGN = auto()
    POWER = auto()
    ATOM = auto()


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    binding: Binding = Binding.ATOM

    @property
    def is_test(self) -> bool:
        return Binding.OR <= self.binding <= Binding.COMPARISON

    def number(self, at_least: int = Binding.CONDITION) -> str:
        """As an operand. Elsewhere a test counts as 1 or 0; here it has to be spelled out."""
        if self.is_test:
            return f"(1 if {self.text} else 0)"
        return self.text if self.binding >= at_least else f"({self.text})"

    def test(self, at_least: int = Binding.OR) -> str:
        if not self.is_test:
            return f"{self.number(Binding.SUM)} != 0"
        return self.text if self.binding >= at_least else f"({self.text})"


def arithmetic(left: Term, operator: str, right: Term) -> Term:
    if operator == "**":
        return Term(f"{left.number(Binding.ATOM)} ** {right.number(Binding.SIGN)}", Binding.POWER)
    binding = Binding.SUM if operator in "+-" else Binding.PRODUCT
    return Term(f"{left.number(binding)} {operator} {right.number(binding + 1)}", binding)


def negative(term: Term) -> Term:
    return Term(f"-{term.number(Binding.POWER)}", Binding.SIGN)


def either(test: Term, then: Term, otherwise: Term) -> Term:
    text = f"{then.number(Binding.SUM)} if {test.test()} else {otherwise.number()}"
    return Term(text, Binding.CONDITION)


def call(name: str, *arguments: Term) -> Term:
    return Term(f"{name}({', '.join(each.number() for each in arguments)})")


def renamed(name: str) -> Callable[..., Term]:
    return partial(call, name)


def pattern(template: str, binding: Binding = Binding.ATOM) -> Callable[..., Term]:
    """A function that is written out, with `{0}` for its first argument and so on."""
    return lambda *terms: Term(template.format(*(t.number(Binding.ATOM) for t in terms)), binding)


Functions = Mapping[tuple[str, int | None], Callable[..., Term]]
"""By name and number of arguments; None stands for any number."""


class Reader(ABC):
    """One formula being read. A dialect supplies its tokens, operators and functions."""

    TOKEN: re.Pattern[str]
    PRECEDENCE: Mapping[str, int]

    def __init__(self, formula: str, functions: Functions) -> None:
        if len(formula) > MAX_FORMULA_LENGTH:
            raise Unsupported(f"a formula is over {MAX_FORMULA_LENGTH:,} characters long")
        self._formula = formula
        self._functions = functions
        self._tokens: list[str] = self.TOKEN.findall(formula)[::-1]
        self._depth = 0

    @abstractmethod
    def operand(self, token: str) -> Term:
        """What starts with a token other than a number, a bracket or a function's name."""

    @abstractmethod
    def operation(self, left: Term, operator: str) -> Term:
        """Reads what follows an operator, and applies it."""

    def whole(self) -> Term:
        term = self.expression()
        if self._tokens:
            raise self.refusal(f"has an unexpected {self._tokens[-1]}")
        return term

    def expression(self, above: int = 0) -> Term:
        self._depth += 1
        if self._depth > MAX_FORMULA_DEPTH:
            raise self.refusal("is nested too deeply")
        term = self._primary()
        while self._tokens and self.PRECEDENCE.get(self._tokens[-1], 0) > above:
            term = self.operation(term, self._tokens.pop())
        self._depth -= 1
        return term

    def accept(self, token: str) -> bool:
        found = self._tokens[-1:] == [token]
        if found:
            self._tokens.pop()
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.refusal(f"lacks a {token}")

    def refusal(self, cause: str) -> Unsupported:
        return Unsupported(f"the formula {self._formula.strip()[:200]} {cause}")

    def _primary(self) -> Term:
        if not self._tokens:
            raise self.refusal("ends too soon")
        token = self._tokens.pop()
        if re.match(r"\.?[0-9]", token):
            return Term(re.sub(r"^0+(?=\d)", "", token))
        if token == "(":
            term = self.expression()
            self.expect(")")
            return term
        if token[0].isalpha() and self.accept("("):
            return self._call(token.lower())
        return self.operand(token)

    def _call(self, name: str) -> Term:
        arguments: list[Term] = []
        while not self.accept(")"):
            if arguments and not self.accept(","):
                raise self.refusal("lacks a )")
            arguments.append(self.expression())
        function = self._functions.get((name, len(arguments)))
        if arguments and not function:
            function = self._functions.get((name, None))
        if not function:
            raise self.refusal(f"uses {name}() of {len(arguments)} values, which is not available")
        return function(*arguments)
