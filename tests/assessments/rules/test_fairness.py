import random
from itertools import product
from math import comb

import pytest

from assessments.rules.fairness import Draw, chance_of_so_few, compare_draws, findings, holm


def draw(right, wrong, **params):
    return Draw(params, [1.0] * right + [0.0] * wrong)


def flagged(*draws):
    return findings(compare_draws({"q": draws})["q"])


def test_fishers_tea_taster():
    assert chance_of_so_few(passed=0, count=4, all_passed=4, total=8) == pytest.approx(1 / 70)
    assert chance_of_so_few(passed=1, count=4, all_passed=4, total=8) == pytest.approx(17 / 70)


@pytest.mark.parametrize("passed", [0, 300, 340, 350, 420, 500])
def test_the_chance_agrees_with_counting_in_a_large_class(passed):
    ways = sum(comb(1400, k) * comb(600, 500 - k) for k in range(passed + 1))
    chance = chance_of_so_few(passed=passed, count=500, all_passed=1400, total=2000)
    assert chance == pytest.approx(ways / comb(2000, 500))


def test_the_chance_agrees_with_counting_in_every_small_class():
    for total in range(1, 10):
        for all_passed, count in product(range(total + 1), repeat=2):
            ways = 0
            for passed in range(min(count, all_passed) + 1):
                ways += comb(all_passed, passed) * comb(total - all_passed, count - passed)
                chance = chance_of_so_few(
                    passed=passed, count=count, all_passed=all_passed, total=total
                )
                assert chance == pytest.approx(ways / comb(total, count))


def test_holm_multiplies_by_the_tests_left_and_keeps_the_order():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_a_harder_value_is_flagged():
    (finding,) = flagged(draw(1, 9, graders=7), draw(9, 1, graders=4))
    assert (finding.parameter, finding.low, finding.high) == ("graders", 7, 7)
    assert (finding.passed, finding.count, finding.others_passed, finding.others) == (1, 10, 9, 10)
    assert finding.p_value == pytest.approx(2 * (1 + 10 * 10) / comb(20, 10))


def test_an_easier_value_is_named_as_that():
    (finding,) = flagged(*[draw(0, 7, n=n) for n in (1, 2, 3)], draw(7, 0, n=4))
    assert (finding.values, finding.is_harder) == ("4", False)


def test_a_gap_that_stands_out_alone_does_not_among_many_comparisons():
    suspect = [draw(2, 8, graders=7), draw(8, 2, graders=4)]
    even = [draw(5, 5, graders=7), draw(5, 5, graders=4)]
    assert flagged(*suspect)
    assert not findings(compare_draws({0: suspect, 1: even, 2: even})[0])


def test_a_wide_range_is_compared_in_thirds():
    (finding,) = flagged(*[draw(jobs < 40, jobs >= 40, jobs=jobs) for jobs in range(60)])
    assert (finding.low, finding.high) == (40, 59)


def test_partial_credit_is_split_where_it_halves_the_class():
    (finding,) = flagged(Draw({"unit": "a"}, [0.25] * 10), Draw({"unit": "b"}, [0.5] * 9 + [1]))
    assert (finding.low, finding.pass_mark) == ("a", 0.5)


def test_small_groups_and_equal_scores_are_not_compared():
    assert compare_draws({"q": [draw(0, 4, n=1), draw(50, 0, n=2)]}) == {"q": []}
    assert compare_draws({"q": [draw(9, 0, n=1), draw(9, 0, n=2)], "r": []}) == {"q": [], "r": []}


def test_fair_quizzes_are_seldom_flagged():
    rng = random.Random(1)

    def fair_question(facility):
        return [
            Draw({"a": rng.randrange(3), "b": rng.randrange(9)}, [rng.random() < facility])
            for _ in range(60)
        ]

    quizzes = [compare_draws({p: fair_question(p) for p in (0.3, 0.6, 0.95)}) for _ in range(100)]
    assert sum(any(map(findings, quiz.values())) for quiz in quizzes) <= 5
