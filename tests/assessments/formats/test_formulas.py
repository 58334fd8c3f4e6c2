from fractions import Fraction

import pytest

from assessments.formats.errors import Unsupported
from assessments.formats.formulas import canvas, php
from assessments.questions import evaluate


def from_php(formula):
    return php.translate(formula, {"x": "x"}, note=lambda _: None)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("7.9 % 2.9", 1), ("(-7) % 3", -1), ("fmod(-7.5,2)", "-1.5"), ("2 * 7 % 4", 2),
        ("round(2.5)", 3), ("round(-2.5)", -3), ("round(1.005,2)", "1.01"),
        ("round(1234,-2)", 1200),
        ("LOG(exp(2))", 2), ("log(8,2)", 3), ("cos(pi())", -1), ("rad2deg(atan2(1,1))", 45),
        ("-3**2", -9), ("{x}**2", 9), ("2**3**2", 512), ("2**-1", "0.5"), ("pow(-2,2)", 4),
        ("pow(pow(2,3),2)", 64), ("7/2", "3.5"), ("8/(4/2)", 4), ("8-(4-2)", 6), ("1--{x}", -2),
        ("({x}<0)*5", 5), ("{x}>0 || 2<>3 && !0", 1), ("!{x} + 1", 1), ("3 > 2 > 1", 0),
        ("{x}<0 ? 1+1 : 3", 2), ("(0 ? 1 : 2) * 3", 6), ("1 << 3", 8), ("1.5E2 + .5 + 5.", "155.5"),
        ("bindec(101)", 5), ("decbin(5) + 1", 102), ("octdec(17)", 15), ("decoct(8)", 10),
        ("max(1,{x},2)", 2), ("is_finite({x})", 1), ("is_nan({x})", 0),
    ],
)  # fmt: skip
def test_php_formulas_keep_their_value(formula, value):
    assert evaluate(from_php(formula), {"x": -3}) == Fraction(value)


def test_brackets_are_kept_only_where_they_matter():
    assert from_php("(({x})*(2))+(1/({x}-1))") == "x * 2 + 1 / (x - 1)"


@pytest.mark.parametrize(
    "formula",
    ["ln(2)", "e", "1 +", "(1", "1 2", "system(1)", "$a", "pow(1)", "(" * 100 + "1" + ")" * 100],
)
def test_what_is_not_a_formula_is_refused(formula):
    with pytest.raises(Unsupported, match="the formula"):
        from_php(formula)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("2^3^2", 64), ("-x^2", 9), ("0-x^2", -9), ("2*x^2", 18), ("log(1000)", 3), ("ln(e)", 1),
        ("cos(pi)", -1), ("round(-2.5)", -2), ("if(x-3, 1, 2)", 2), ("fact(x)", 6),
        ("comb(4,2)", 6), ("mean(1,2,x)", 2), ("range(1,x,7)", 6),
    ],
)  # fmt: skip
def test_canvas_formulas_keep_their_value(formula, value):
    _, expression = canvas.translate([formula], {"x": "x"})
    assert evaluate(expression, {"x": 3}) == value


def test_a_variable_that_is_assigned_again_takes_a_new_name():
    lines = ["x=2*x", "y=x+1", "x*y"]
    assert canvas.translate(lines, {"x": "x"}) == ({"x_2": "2 * x", "y": "x_2 + 1"}, "x_2 * y")
