import math

import pytest

from assessments.rules.statistics import Missing, cronbach_alpha, distribution, question_figures


def figures_of(papers):
    return question_figures(papers, sorted(set().union(*papers)))


def papers(*rows, times=1):
    """A row holds the points earned on one-point questions a, b, c; None if not given."""
    return [
        {name: (earned, 1) for name, earned in zip("abc", row, strict=False) if earned is not None}
        for row in rows
    ] * times


# Means 3/4, 1/2, 1/4. Variances 3/16, 4/16, 3/16. Totals 3, 2, 1, 0, of variance 5/4.
LADDER = papers((1, 1, 1), (1, 1, 0), (1, 0, 0), (0, 0, 0), times=5)


def test_facility_is_the_mean_share_of_the_points():
    assert [each.facility for each in figures_of(LADDER).values()] == [0.75, 0.5, 0.25]
    weighted = [{"a": (earned, 4)} for earned in (4, 3, 2, 1, 0)]
    assert figures_of(weighted)["a"].facility == 0.5


def test_discrimination_leaves_the_question_out_of_the_total():
    figures = figures_of(LADDER)
    # a = 1 1 1 0 against 2 1 0 0: covariance 3/16, variances 3/16 and 11/16.
    assert figures["a"].discrimination == pytest.approx(math.sqrt(3 / 11))
    # b = 1 1 0 0 against 2 1 1 0: covariance 1/4, variances 1/4 and 1/2.
    assert figures["b"].discrimination == pytest.approx(math.sqrt(1 / 2))


def test_a_question_that_only_the_weak_get_right_discriminates_negatively():
    figures = figures_of(papers((1, 1, 0), (0, 0, 1), times=10))
    assert figures["c"].discrimination == pytest.approx(-1)
    assert figures["c"].suggests_wrong_key
    assert not any(each.suggests_wrong_key for each in figures_of(LADDER).values())


def test_alpha_is_the_textbook_value():
    assert cronbach_alpha(LADDER) == pytest.approx(3 / 2 * (1 - (10 / 16) / (5 / 4)))


def test_alpha_of_a_pool_is_that_of_the_attempts_length():
    # Any two of three questions that always agree: a two-question test with nothing but signal.
    pool = papers(*[row for x in (0, 1) for row in ((x, x, None), (x, None, x), (None, x, x))])
    assert cronbach_alpha(pool * 4) == pytest.approx(1)


def test_f24_figures_count_only_those_given_the_question_wherever_it_stood():
    pool = [{"a": (1, 1), "b": (0, 1)}] * 5 + [{"c": (1, 1), "a": (0, 1)}] * 15
    figures = figures_of(pool)
    assert {name: (each.count, each.facility) for name, each in figures.items()} == {
        "a": (20, 0.25),
        "b": (5, 0),
        "c": (15, 1),
    }


def test_too_few_attempts_give_no_number():
    assert figures_of(LADDER[:4])["a"].facility is Missing.TOO_FEW
    assert figures_of(LADDER[:19])["a"].discrimination is Missing.TOO_FEW
    assert cronbach_alpha(LADDER[:19]) is Missing.TOO_FEW
    assert distribution([1, 0.5]).mean is Missing.TOO_FEW
    assert distribution([]).bins == (0,) * 10


def test_scores_that_do_not_vary_give_no_correlation():
    same = papers((0.1, 0.7, 0.3), times=21)
    assert figures_of(same)["a"].discrimination is Missing.NO_SPREAD
    assert cronbach_alpha(same) is Missing.NO_SPREAD


def test_one_question_has_no_rest_to_agree_with():
    single = papers((1,), (0,), times=10)
    assert figures_of(single)["a"].discrimination is Missing.ONE_QUESTION
    assert cronbach_alpha(single) is Missing.ONE_QUESTION


def test_distribution():
    figures = distribution([0.2, 0.4, 0.4, 0.4, 0.5, 0.5, 0.7, 0.9])
    assert (figures.mean, figures.median) == pytest.approx((0.5, 0.45))
    assert figures.deviation == pytest.approx(math.sqrt(0.32 / 7))
    assert figures.bins == (0, 0, 1, 0, 3, 2, 0, 1, 0, 1)


def test_the_end_bins_take_negative_and_full_scores():
    assert distribution([-0.25, 0.7 - 0.4, 1]).bins == (1, 0, 0, 1, 0, 0, 0, 0, 0, 1)
