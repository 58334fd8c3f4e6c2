from assessments.rules.key_spread import spread


def bars(keys):
    return [(bar.label, bar.count) for bar in spread(keys)]


def test_a_few_keys_each_have_a_bar():
    assert bars([10, 2.5, "never", 10.0]) == [("2.5", 1), ("10", 2), ("never", 1)]


def test_many_numbers_fall_into_round_ranges():
    assert bars(list(range(100))) == [(f"{n} to {n + 10}", 10) for n in range(0, 100, 10)]
    assert bars([n / 10 for n in range(-10, 10)])[0] == ("-1 to -0.8", 2)


def test_tiny_keys_keep_their_exponent():
    assert bars([3e-19]) == [("3e-19", 1)]


def test_rare_keys_are_counted_together():
    found = bars([["a", "b"]] * 2 + [{"size": n} for n in range(14)])
    assert (found[0], found[1], found[-1]) == (("a, b", 2), ("size: 0", 1), ("3 others", 3))
