import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assessments.questions import evaluate

NAMES = {"a": 7, "xs": [3, 1, 2], "lambda": 0.5, "who": {"name": "Ann"}}


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("0.1 + 0.2 == 0.3", True),
        ("a / 2", Fraction(7, 2)),
        ("-a // 2", -4),
        ("-a % 3", 2),
        ("fmod(-7.5, 2)", Fraction(-3, 2)),
        ("-3 ** 2", -9),
        ("2 ** -2", Fraction(1, 4)),
        ("1 / lambda", 2),
        (
            "[round(2.5), round(-2.5), round(1.005, 2), round(1234, -2)]",
            (3, -3, Fraction("1.01"), 1200),
        ),
        ("round_sig(0.012345, 3)", Fraction("0.0123")),
        ("trunc(-7.9)", -7),
        ("sqrt(9 / 4)", Fraction(3, 2)),
        ("sqrt(2) ** 2", 2),
        ("floor(log(1000, 10))", 3),
        ("8 ** (1 / 3) == 2", True),
        ("sin(pi)", 0),
        ("cos(radians(60))", Fraction(1, 2)),
        ("ln(e)", 1),
        ("comb(5, 2) + factorial(4) + gcd(12, 18) + lcm(4, 6)", 10 + 24 + 6 + 12),
        ("from_base(to_base(10, 2), 2) + xor(2, 3)", 11),
        ("1 < a <= 7 and not a in xs", True),
        ("1 / 0 if false else 5", 5),
        ("(a > 1) * 3", 3),
        ("[int(7 / 2), int(-7 / 2)]", (3, -3)),
        ("[max(xs), min(4, a), sum(xs), mean(xs), median(1, 2, 3, 10)]", (3, 4, 6, 2, 2.5)),
        ("sorted(xs)[1:] + [0] * 2", (2, 3, 0, 0)),
        ("[x * y for x, y in zip(xs, range(3)) if x > 1]", (0, 4)),
        ("who.name + who['name']", "AnnAnn"),
        ("min(never, 5) + (never > 1e99)", 6),
        ("never + 1", math.inf),
        ("duration(8880)", "2 h 28 min"),
        ("[duration(0.3), duration(0), duration(61.5)]", ("300 ms", "0 s", "1 min 1.5 s")),
        ("thousands(-1234567.25)", "-1,234,567.25"),
        (
            "[plural(1, 'job'), plural(1200, 'retry'), plural(2, 'person', 'people')]",
            ("1 job", "1,200 retries", "2 people"),
        ),
        (
            "[fixed(2.5, 2), fixed(-0.001, 2), sig(1234, 2), sig(0.5, 3)]",
            ("2.50", "0.00", "1200", "0.500"),
        ),
        ("percent(1 / 8, 1)", "12.5%"),
        ("listing(xs)", "3, 1 and 2"),
        ("[str(2 / 3), str(3.5e-19), str(10000000 / 3)]", ("0.666667", "3.5e-19", "3333333")),
    ],
)
def test_values(source, value):
    assert evaluate(source, NAMES) == value


def test_a_long_exact_power_goes_on_as_a_float():
    assert evaluate("(1 + 0.05 / 12) ** 360", {}) == pytest.approx(4.467744314)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1 / (a - 7)", "division by zero"),
        ("sqrt(-1)", "undefined"),
        ("(-8) ** (1 / 3)", "no such power"),
        ("never - never", "undefined"),
        ("-never", "too large"),
        ("2 ^ 3", r"Write \*\*"),
        ("sqr(4)", "Did you mean sqrt"),
        ("xs[3]", "no item 3"),
        ("xs + 1", "expected a number"),
        ("who.nme", "Did you mean name"),
        ("round()", "does not take"),
        ("a +", "Cannot read"),
    ],
)
def test_failures_name_their_cause(source, cause):
    with pytest.raises(ValueError, match=cause):
        evaluate(source, NAMES)


whole = st.integers(-50, 50).map(lambda n: (f"({n})", Fraction(n)))
OPERATIONS = {
    "+": Fraction.__add__,
    "-": Fraction.__sub__,
    "*": Fraction.__mul__,
    "/": Fraction.__truediv__,
}


def combined(left, sign, right):
    sign = sign if right[1] else "+"
    return f"({left[0]} {sign} {right[0]})", OPERATIONS[sign](left[1], right[1])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.recursive(
        whole,
        lambda inner: st.builds(combined, inner, st.sampled_from("+-*/"), inner),
        max_leaves=12,
    )
)
def test_arithmetic_is_exact(case):
    source, value = case
    assert evaluate(source, {}) == value


TOKENS = [
    *("a", "xs", "who", "never", "pi", "0", "2", "1e300", "0.5", "'x'"),
    *"()[],.:+-*/%<",
    *("//", "**", "==", "in", "if", "else", "for", "not"),
    *("max(", "sum(", "range(", "round(", "duration(", "sig(", "table("),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(TOKENS), max_size=7).map(" ".join) | st.text(max_size=20))
def test_any_source_gives_a_value_or_a_clear_error(source):
    try:
        outcome = evaluate(source, NAMES)
    except ValueError as error:
        outcome = str(error)
    assert isinstance(outcome, int | float | Fraction | str | tuple | dict)
