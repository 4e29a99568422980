"""Any question of one coup, with any mix of what is known, against the plain enumerator."""

import pickle
from collections import Counter, defaultdict
from fractions import Fraction
from functools import partial

import pytest

import exact
from exact import InputError, Shoe
from tests import reference
from tests.helpers import fraction, refused, run, run_json
from tests.random_bets import random_trial, seeds
from tests.reference_language import Reader

NUMBERS = ["margin", "size / 4 - player.total", "count(cards.suits, 'h')", "sum(cards.values)"]
CARDS = ["Kh"] * 5 + ["Qs"] * 2 + ["4h"] * 3 + ["4s", "9d", "9d"]


def where(dealt, holds):
    kept = {hands: chance for hands, chance in dealt.items() if holds(*hands)}
    total = reference.add_up(kept.values())
    return {hands: chance / total for hands, chance in kept.items()}


def holding(condition):
    return lambda *hands: reference.evaluate(condition, reference.words(*hands))


def spread(expression, dealt):
    found = Counter()
    for hands, chance in dealt.items():
        found[Reader(reference.words(*hands), {}, None).read(expression)] += chance
    return found


def edge(name, dealt):
    lines = exact.Bet.load(name).lines
    paid = reference.line_chances([line.when for line in lines], dealt)
    return paid[-1] - sum(line.pays * chance for line, chance in zip(lines, paid, strict=False))


def check_every_question(shoe, dealt, bet, **known):
    banker = spread("banker.wins", dealt)[True]
    assert exact.probability("banker.wins", shoe, **known) == banker
    odds = exact.odds(shoe, bets=bet, **known)
    assert (odds.banker, odds.bets[bet].house_edge) == (banker, edge(bet, dealt))
    assert exact.house_edge(bet, shoe, **known) == edge(bet, dealt)
    assert exact.catalogue(shoe, matching="pair", **known).prices[bet] == odds.bets[bet]
    expression = "count(first_four.suits, 'h') + size"
    assert exact.distribution(expression, shoe, **known).chances == spread(expression, dealt)
    cells = exact.grid("player.first.suit", shoe=shoe, bet=bet, **known).cells
    for (suit, _), cell in cells.items():
        assert cell == edge(bet, where(dealt, holding(f"player.first.suit == '{suit}'")))


def test_eight_decks():
    chance = Fraction(213018784283, 6508331087895)
    assert exact.probability("tie and size == 6") == chance
    assert fraction(run_json("odds", "--of", "tie and size == 6")["chance"]) == chance
    assert round(exact.distribution("size").mean, 8) == Fraction("4.93881885")
    data = run_json("odds", "--of", "size")
    assert fraction(data["mean"]) == exact.distribution("size").mean
    assert [fraction(row["result"]) for row in data["distribution"]] == [4, 5, 6]
    assert exact.distribution("tie").chances[1] == exact.odds().tie
    assert (exact.probability("tie and margin == 1"), exact.probability("tie or margin > 0")) == (
        0,
        1,
    )


@seeds(4, 24)
def test_random_questions(seed):
    trial = random_trial("chances", seed)
    game, rng = trial.game, trial.rng
    if game.first_card:
        game = type(game)(game.cards, game.replacement, game.rules)
    player, banker = rng.choice(list(game.dealt))
    player, banker = player[: rng.randint(0, 2)], banker[: rng.randint(0, 2)]
    dealt = where(game.dealt, lambda p, b: (p[: len(player)], b[: len(banker)]) == (player, banker))
    known = {"player": player, "banker": banker, "tableau": game.tableau}
    expression = NUMBERS[seed % 4]
    expected = spread(expression, dealt)
    assert exact.distribution(expression, game.shoe, **known).chances == expected
    top = max(expected)
    assert exact.probability(f"{expression} >= {top}", game.shoe, **known) == expected[top]


@pytest.mark.slow
def test_earlier_results_combine_with_cards_and_a_condition():
    left = Counter()
    for (player, banker), chance in reference.coups(CARDS).items():
        if reference.winner(player, banker) == "banker":
            left[frozenset((Counter(CARDS) - Counter(player + banker)).items())] += chance
    dealt = Counter()
    for rest, chance in left.items():
        for hands, later in reference.coups(dict(rest)).items():
            dealt[hands] += chance * later
    dealt = where(dealt, lambda p, b: b[0] == "4h" and not holding("tie")(p, b))
    known = {"after": "B", "banker": "4h", "given": "not tie"}
    check_every_question(Shoe.parse(CARDS), dealt, "perfect-pair", **known)


def fits(noted, card):
    return noted == "?" or card.startswith(noted) or (noted == "0" and not reference.value(card))


@pytest.mark.parametrize(
    ("gone", "player"),
    [
        ("0 K ?", "0 4s"),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [("K 4", ""), ("0 Kh", "Kh"), ("4 4 0", "Q")]
        ),
    ],
)
def test_a_shoe_known_in_part(gone, player):
    """Every way for the noted cards to have gone is dealt, and weighted by its chance."""
    shoes = Counter({frozenset(Counter(CARDS).items()): 1})
    for noted in gone.split():
        before, shoes = shoes, Counter()
        for shoe, ways in before.items():
            for card, count in shoe:
                if fits(noted, card):
                    shoes[frozenset((Counter(dict(shoe)) - Counter([card])).items())] += (
                        ways * count
                    )
    dealt = defaultdict(Fraction)
    for shoe, ways in shoes.items():
        for hands, chance in reference.coups(dict(shoe)).items():
            dealt[hands] += ways * chance
    dealt = where(dealt, lambda p, _: all(map(fits, player.split(), p)))
    check_every_question(Shoe.parse(CARDS).without(gone), dealt, "perfect-pair", player=player)


@pytest.mark.slow
def test_reports_say_what_was_averaged_over_and_show_no_scaled_counts():
    gone = ("--remove", "K K 5")
    edge = run_json("odds", *gone, "--bet", "perfect-pair")["bets"]["perfect-pair"]["house_edge"]
    assert fraction(edge) == Fraction(2066425031, 15872546685)
    red = "player.first.color == 'red'"
    for question in (["--of", red], ["--given", red]):
        said = run("odds", *gone, *question).stdout
        assert "verage" in said and "Combinations" not in said
    assert "verage" in run("odds", *gone, "--bet", "perfect-pair").stdout
    assert "verage" in run("grid", *gone, "--rows", red).stdout
    assert "verage" in run("bets", "pair", *gone).stdout
    assert "verage" not in run("odds", *gone).stdout
    assert "no whole counts" in refused("grid", *gone, "--rows", red, "--combinations")


def test_a_card_that_is_known_to_have_gone_cannot_be_on_the_table():
    with pytest.raises(InputError, match="do not remove them as well"):
        exact.odds(Shoe.decks(1).without("Kh 5"), player="Kh")


def test_a_number_that_reads_an_undrawn_card_is_refused_until_it_is_settled():
    shoe, dealt = Shoe.parse(CARDS), reference.coups(CARDS)
    with pytest.raises(InputError, match=r"no value in .*given=.*banker.size == 3 else 0"):
        exact.distribution("banker.third.value", shoe)
    drawn = exact.distribution("banker.third.value", shoe, given="banker.size == 3")
    assert drawn.chances == spread("banker.third.value", where(dealt, lambda _, b: len(b) == 3))
    filled = "banker.third.value if banker.size == 3 else 0"
    assert exact.distribution(filled, shoe).chances == spread(filled, dealt)
    four = "banker.third.value == 4"
    assert exact.probability(four, shoe) == spread(four, dealt)[True]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--of", "player.first.suit"], "neither a number nor a condition"),
        (["--of", "tie", "--bet", "tie"], "not both"),
        (["--of", "tie", "--commission", "4%"], "no effect"),
        (["--of", "tie", "--given", "tie and margin == 1"], "cannot happen"),
        (["--plot", "x.png"], "Add --of"),
        (["--bet", "seven-up-player", "--bet", "tie"], "different games"),
        (["--bet", "seven-up-player", "--bet", "tie", "--after", "B"], "different games"),
        (["--bet", "seven-up-player", "--player", "K"], "always 7"),
    ],
)
def test_refusals(arguments, message):
    assert message in refused("odds", *arguments)


def test_a_number_is_no_condition():
    with pytest.raises(InputError, match="A condition is needed"):
        exact.probability("size")


def test_the_printed_7_never_comes_from_the_shoe():
    shoe = Shoe.decks(8).without("K")
    edge = exact.house_edge("seven-up-player", shoe, player="7")
    assert edge == exact.house_edge("seven-up-player", shoe)
    assert round(100 * edge, 4) == Fraction("2.6430")


def test_the_catalogue_prices_one_game_once_anything_is_seen():
    off_the_top = exact.catalogue(matching="other games")
    assert "Own game" in str(off_the_top) and "seven-up-tie" in off_the_top.prices
    under_way = exact.catalogue(matching="other games", player="7")
    assert "ez-banker" in under_way.prices and "seven-up-tie" not in under_way.prices
    assert "seven-up-tie" in exact.catalogue(matching="seven-up", player="7").prices
    with pytest.raises(InputError, match="cannot happen"):
        exact.catalogue(matching="pair", given="tie and margin == 1")


def test_other_pays_work_wherever_bets_do():
    shoe, pays = Shoe.decks(2), {"tie_pays": 9}
    expected = 1 - 10 * exact.odds(shoe).tie
    assert exact.grid("decks=2", bet="tie", **pays)[2] == expected
    assert exact.formula("tie", **pays).house_edge.subs("d", 2) == expected
    assert exact.catalogue(shoe, matching="tie", **pays).prices["tie"].house_edge == expected
    data = run_json("bets", "main", "--decks", 2, "--tie-pays", 9)
    assert fraction(data["bets"]["tie"]["house_edge"]) == expected
    for ask in (partial(exact.grid, "size"), partial(exact.formula, "size == 4")):
        with pytest.raises(InputError, match="not chosen"):
            ask(**pays)


@pytest.mark.parametrize(
    ("ask", "same", "other"),
    [
        (exact.odds, {"bets": ["banker", "player", "tie"]}, {"bets": "tie"}),
        (exact.odds, {"commission": "5%", "tie_pays": 8}, {"commission": "4%"}),
        (
            exact.odds,
            {"shoe": Shoe.decks(8), "tableau": exact.Tableau()},
            {"given": "tie or margin > 0"},
        ),
        (exact.odds, {"player": "", "banker": []}, {"player": "K"}),
        (partial(exact.grid, "size"), {"joint": True}, {"combinations": True}),
        (partial(exact.formula, "tie"), {"tie_pays": 8}, {"tie_pays": 9}),
        (partial(exact.catalogue, matching="majestic"), {"shoe": Shoe.decks()}, {"player": "K"}),
        (partial(exact.deal, "A2533", bets="tie"), {"tie_pays": 8}, {"tie_pays": 9}),
        (partial(exact.distribution, "size"), {"given": "tie or margin > 0"}, {"given": "tie"}),
    ],
)
def test_equal_calls_give_equal_results(ask, same, other):
    result = ask()
    assert result == ask(**same) == pickle.loads(pickle.dumps(result)) != ask(**other)
    assert hash(result) == hash(ask(**same))


SHADOWED = '[[line]]\nwhen = "tie"\npays = 5\n[[line]]\nwhen = "size == 6"\npays = 6'


@pytest.mark.parametrize(
    "command",
    [
        *("odds --bet", "deal A2533 --bet", "grid --rows size --bet", "formula", "layout", "bets"),
        *("sheet", "pays --edge 0%-50%", "batch - --order A-K --bet"),
    ],
)
def test_a_shadowed_line_is_reported_by_every_command(command, tmp_path):
    (path := tmp_path / "bet.toml").write_text(SHADOWED)
    result = run(*command.split(), path, stdin="4 " * 13)
    assert "takes coups from" in " ".join((result.stdout + result.stderr).split())


def test_a_loss_beyond_the_stake_is_priced_alike_by_every_question():
    bet, shoe = "knockout-player", Shoe.parse(CARDS)
    expected = edge(bet, reference.coups(CARDS))
    assert exact.house_edge(bet, shoe) == exact.sheet(bet, shoe).house_edge == expected
    assert sum(exact.grid("size", shoe=shoe, bet=bet, joint=True).cells.values()) == expected
    layout = exact.layout({bet: 10}, shoe)
    assert (layout.mean, layout.distribution.nets[0]) == (-10 * expected, -30)
    many = exact.batch_edges(bet, [shoe.counts])
    assert Fraction(int(many.numerator[0]), int(many.denominator[0])) == expected
    assert exact.formula(bet).house_edge.subs("d", 8) == exact.house_edge(bet)
    assert exact.deal("2 9 3 K", bets=bet).bets[bet].net == -3
