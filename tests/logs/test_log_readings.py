"""The order and the spelling of cards, and columns that nothing names."""

import random
from itertools import product

import pytest

import exact
from exact import InputError
from tests import reference
from tests.helpers import random_rules, refused, run, run_json, tableau_of
from tests.logs.helpers import as_tuples, hands_of, logged, opened, tracked
from tests.made_logs import SUIT_NAMES, as_csv, dealt, in_deal_order, numbered, total, winner

COUPS = as_tuples(dealt(60))

ORDERS = {
    "deal": ("in deal order", in_deal_order),
    "hands": ("all of Player's, then", lambda p, b: [*p, *b]),
    "banker-first": ("all of Banker's, then", lambda p, b: [*b, *p]),
    "pairs": ("Player's two", lambda p, b: [*p[:2], *b[:2], *p[2:], *b[2:]]),
}


def in_one_cell(order, coups=COUPS):
    rows = [[" ".join(ORDERS[order][1](p, b)), total(p), total(b)] for p, b in coups]
    return as_csv([["cards", "player_total", "banker_total"], *rows])


def by_hand(coups, header="player,banker"):
    return f"{header}\n" + as_csv([" ".join(player), " ".join(banker)] for player, banker in coups)


@pytest.mark.parametrize("order", ORDERS)
def test_the_order_that_the_log_bears_out_is_taken_and_named(order):
    result = tracked(in_one_cell(order))
    assert hands_of(result) == hands_of(tracked(in_one_cell(order), card_order=order)) == COUPS
    assert ORDERS[order][0] in result.layout and "60 of the first 60 coups" in result.layout


@pytest.mark.parametrize("order", ["deal", "hands", "pairs"])
def test_the_rules_alone_can_tell_even_in_a_dirty_log(order):
    coups = [(("Ks", "2s"), ("Kh", "3h")) if n % 4 == 0 else x for n, x in enumerate(COUPS)]
    text = "\n".join(" ".join(ORDERS[order][1](*coup)) for coup in coups)
    result = tracked(text, exact.Shoe.decks("inf"))
    assert [x.coup for x in result if x.problems] == list(range(1, 61, 4))


def test_the_order_is_judged_by_the_tableau_in_use():
    rules = random_rules(random.Random(3))
    coups = as_tuples(dealt(60, rules=rules))
    text = "\n".join(" ".join(p + b) for p, b in coups)
    assert hands_of(exact.track(opened(text), tableau=tableau_of(rules))) == coups


def test_an_order_that_nothing_shows_is_called_assumed():
    said = run("track", "-", stdin="9 9 K 9").stdout
    assert "in deal order (assumed; --card-order" in " ".join(said.split())


@pytest.mark.parametrize(
    ("cell", "order"), [("2,K,3,7,,9", "deal"), ("2,3,,K,7,9", "hands"), ("2 3 | K 7 9", "hands")]
)
def test_a_fifth_card_stays_where_the_log_puts_it(cell, order):
    assert "Player stood on 5" in tracked(f'id,cards\nx,"{cell}"', card_order=order).causes


def causes_by_coup(result):
    return [(problem.coup, problem.cause) for problem in result.problems]


@pytest.mark.parametrize("order", ["deal", "pairs"])
def test_the_totals_show_whose_a_fifth_card_was(order):
    coups = [*COUPS, (("Ks", "6s", "8s"), ("As", "2s"))]
    assert causes_by_coup(tracked(in_one_cell(order, coups))) == [(61, "Player drew on 6")]


SIX_SEATS = [f"card {seat}" for seat in range(1, 7)]


@pytest.mark.parametrize("order", ORDERS)
def test_an_empty_last_place_counts_where_each_card_has_its_own_place(order):
    # As Banker's, the 8 would make a legal coup.
    coups = [*COUPS, (("Ks", "6s", "8s"), ("As", "2s"))]
    places = {
        "deal": (0, 3, 1, 4, 2, 5),
        "hands": (0, 1, 2, 3, 4, 5),
        "banker-first": (3, 4, 5, 0, 1, 2),
        "pairs": (0, 1, 3, 4, 2, 5),
    }[order]
    seats = [[*player, ""][:3] + [*banker, ""][:3] for player, banker in coups]
    text = as_csv([SIX_SEATS, *([row[place] for place in places] for row in seats)])
    assert causes_by_coup(tracked(text)) == [(61, "Player drew on 6")]


@pytest.mark.parametrize("order", ["deal", "hands", "pairs"])
def test_an_empty_last_place_is_padding_where_the_cards_close_up(order):
    rows = [[*ORDERS[order][1](*coup), "", ""][:6] for coup in COUPS]
    assert hands_of(tracked(as_csv([SIX_SEATS, *rows]))) == COUPS


@pytest.mark.parametrize(
    "text",
    [
        "P1,P2,P3,P4,B1,B2,B3,B4\nK,9,,,K,7,,\nK,2,3,4,K,7,,",
        "p0,p1,p2,p3,b0,b1,b2,b3\nK,9,,,K,7,,\nK,2,3,4,K,7,,",
        "c1,c2,c3,c4,c5,c6,c7\nK,K,9,7,,,\nK,K,2,2,3,3,4",
    ],
)
def test_a_card_too_many_in_a_column_of_its_own_is_read(text):
    assert causes_by_coup(tracked(text)) == [(2, "Player has 4 cards")]


def test_a_column_that_the_user_names_is_no_further_card():
    text = "P1,P2,P3,P4,B1,B2,B3\nK,9,,9,K,7,"
    assert hands_of(tracked(text, columns={"player_total": "P4"})) == [(("K", "9"), ("K", "7"))]


@pytest.mark.parametrize("hands", [("10 9", "10 3"), ("14 8", "13 3")])
def test_cards_marked_with_their_sides_are_spelled_as_any_others(hands):
    marked = tracked("cards\nP:{} B:{}".format(*hands))
    assert hands_of(marked) == hands_of(tracked("player,banker\n{},{}".format(*hands)))
    assert hands_of(marked)[0][0] in [("0", "9"), ("A", "8")]


def sorted_hands(coups):
    return [[sorted(hand, key=numbered, reverse=True) for hand in coup] for coup in coups]


def test_hands_whose_order_was_lost():
    text = by_hand(sorted_hands(COUPS))
    result = tracked(text)
    assert "in no order within each hand" in result.layout
    assert hands_of(result) == hands_of(tracked(text, card_order="lost"))
    assert sorted_hands(hands_of(result)) == sorted_hands(COUPS)
    assert not any(coup.logged.ordered for coup in result)
    for player, banker in hands_of(result):
        assert as_tuples([reference.play(in_deal_order(player, banker))]) == [(player, banker)]
    assert tracked("player,banker\n7 K K,9 K", card_order="lost").causes


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (in_one_cell("hands"), ["--card-order", "deal"]),
        (by_hand(COUPS, "banker,player"), []),
        (by_hand(COUPS).replace("\n", ",B\n").replace(",B\n", ",result\n", 1), []),
        (by_hand([(("2", "2"), ("3", "K"))] * 5), []),
        (by_hand([((*p, "5")[:3], (*b, "0")[:3]) for p, b in COUPS]), ["--decks", "inf"]),
    ],
    ids=range(5),
)
def test_a_game_that_deals_wrongly_under_plain_headings_is_accused(text, flags):
    found = run_json("track", "-", "--summary", *flags, stdin=text, status=1)
    assert 5 * len(found["problems"]) >= found["coups_read"] and found["warnings"] == []


def test_a_few_real_faults_are_no_sign_of_misreading():
    assert tracked(by_hand([*COUPS, *[(("2", "4", "9"), ("K", "7"))] * 3])).warnings == ()


def test_an_order_that_does_not_fit():
    assert "says whose each card is" in refused(
        "track", "-", "--card-order", "hands", stdin=by_hand(COUPS)
    )
    assert "--card-order is 'x'" in refused("track", "-", "--card-order", "x", stdin=by_hand(COUPS))


@pytest.mark.parametrize(
    "spell",
    [
        lambda card: f"{card[1].upper()}.{numbered(card)}",
        lambda card: f"{card[0]}-{SUIT_NAMES[card[1]]}",
        lambda card: f"{card[0]}_of_{SUIT_NAMES[card[1]]}",
        lambda card: f"{SUIT_NAMES[card[1]][:-1].upper()}_{numbered(card)}",
        lambda card: f"{card[0]} {SUIT_NAMES[card[1]]}",
        lambda card: f"{card[1]}-{card[0]}",
        lambda card: f"{card[1]}{numbered(card):02}",
        lambda card: f"{numbered(card):02}{card[1]}",
        lambda card: card.replace("T", "0"),
        lambda card: {"s": "黑桃", "h": "红桃", "d": "方块", "c": "梅花"}[card[1]] + card[0],
        lambda card: chr(0x1F0A1 + 16 * "shdc".index(card[1]) + "A23456789TJ QK".index(card[0])),
    ],
)
def test_spellings_of_cards(spell):
    rows = [[", ".join(map(spell, hand)) for hand in coup] for coup in COUPS]
    assert hands_of(tracked(as_csv([["player", "banker"], *rows]))) == COUPS


@pytest.mark.parametrize("suits", ["♠♥♦♣", "SHDC", ["黑桃", "红桃", "方块", "梅花"]], ids=str)
@pytest.mark.parametrize("ranks", ["A 2 10 J Q K", "1 2 10 11 12 13", "01 02 10 11 12 13"])
@pytest.mark.parametrize("form", ["{1}{0}", "{0}{1}"])
@pytest.mark.slow
def test_suited_cards_run_together(suits, ranks, form):
    cards = {
        rank + suit: form.format(rank_text, suit_text)
        for rank, rank_text in zip("A2TJQK", ranks.split(), strict=True)
        for suit, suit_text in zip("shdc", suits, strict=True)
    }
    hands = list(product(list(cards)[::3], repeat=3))
    coups = [("".join(map(cards.get, hand)), "Ks 9s") for hand in hands]
    assert [tuple(map(str, coup.player)) for coup in logged(coups)] == hands


def test_a_run_with_a_suit_missing_is_not_guessed_at():
    whole, lacking = logged([("♠Q♠10♣Q", "K 9"), ("Q♠10♣Q", "K 9")])
    assert (list(map(str, whole.player)), lacking.cards_lost) == (["Qs", "Ts", "Qc"], True)


SENTENCES = {
    "It's a tie!": "tie",
    "Tie game, 6-6": "tie",
    "Player wins!": "player",
    "The Banker won with a natural 9": "banker",
    "Winner: Banker": "banker",
    "Banker beats Player": "banker",
    "Player wins, Banker loses": "player",
    "Player loses": None,
    "Not a tie": None,
    "Tie bet lost": None,
}


def test_results_in_a_sentence():
    text = as_csv([["player", "banker", "outcome"], *(["K 9", "4 3", x] for x in SENTENCES)])
    assert [coup.winner for coup in logged(text)] == list(SENTENCES.values())


@pytest.mark.parametrize("role", ["player", "result", "banker_total"])
def test_a_column_of_which_no_cell_can_be_read_is_refused(role):
    text = "player,banker,name\n" + "K 9,4 3,Smith\n" * 5
    with pytest.raises(InputError, match="no cell of 'name' can be read"):
        logged(text, columns={role: "name"})


@pytest.mark.parametrize(
    ("name", "cell", "advice"),
    [
        ("score", lambda p, b: f"{total(p)}-{total(b)}", "Totals were not checked in 'score'"),
        ("result", lambda p, b: ["win", "lose", "push"][total(p) % 3], "does not say who won"),
        ("bet_on", winner, "Pays were not checked"),
        ("total_won", lambda p, b: 100, None),
    ],
)
def test_a_column_that_goes_unchecked_draws_a_warning(name, cell, advice):
    rows = [[" ".join(p), " ".join(b), cell(p, b)] for p, b in COUPS]
    text = as_csv([["player", "banker", name], *rows])
    assert [advice in each for each in tracked(text).warnings] == ([True] if advice else [])
    ignored = dict.fromkeys(["result", "player_total", "banker_total", "stake"], "")
    assert tracked(text, columns=ignored).warnings == ()


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (winner, "The result is logged as"),
        (lambda p, b: {"player": 2, "banker": 1, "tie": 3}[winner(p, b)], "The result is logged"),
        (lambda p, b: total(p), "Player's total is wrong"),
        (lambda p, b: sum(map(reference.value, b)), "Banker's total is wrong"),
    ],
)
def test_a_column_with_any_heading_is_checked_if_it_agrees_with_the_cards(cell, cause):
    rows = [[" ".join(p), " ".join(b), cell(p, b)] for p, b in COUPS]
    rows[30][2] = next(row[2] for row in rows if row[2] != rows[30][2] and str(row[2]) != "10")
    (problem,) = tracked(as_csv([["player", "banker", "zz"], *rows])).problems
    assert problem.coup == 31 and problem.cause.startswith(cause)
