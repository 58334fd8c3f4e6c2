from types import SimpleNamespace

from assessments.rules.dealing import choose_items, choose_variant

ITEMS = [SimpleNamespace(name="first", slot=0, pick=1, variant_ids=[1])] + [
    SimpleNamespace(name=name, slot=1, pick=2, variant_ids=[1]) for name in "abcde"
]


def dealt(seed, shuffle=False):
    return [item.name for item in choose_items(ITEMS, shuffle=shuffle, seed=seed)]


def test_a_pool_gives_two_of_its_five_and_every_pair_turns_up():
    hands = [dealt(seed) for seed in range(200)]
    assert all(hand[0] == "first" and len(set(hand)) == 3 for hand in hands)
    assert len({frozenset(hand) for hand in hands}) == 10


def test_shuffling_moves_any_item_anywhere():
    assert {dealt(seed, shuffle=True).index("first") for seed in range(50)} == {0, 1, 2}


def test_variants_are_dealt_in_turn_and_a_learner_gets_no_repeat_while_there_is_another():
    assert [choose_variant([7, 8, 9], turn=turn, seen=()) for turn in range(4)] == [7, 8, 9, 7]
    assert choose_variant([7, 8, 9], turn=2, seen={9, 7}) == 8
    assert choose_variant([7], turn=5, seen={7}) == 7
