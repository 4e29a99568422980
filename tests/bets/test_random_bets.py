"""Random bet files on random small shoes, by every way of pricing them, against the enumerator."""

import pickle
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

import exact
from exact import InputError, Shoe
from tests import reference, reference_bets
from tests.helpers import DECK
from tests.random_bets import QUIET, random_cards, random_trial, seeds

pytestmark = QUIET

KEYS_THAT_CHANGE_ROWS = {"paid", "offered_when", "define", "parameters", "random", "lucky_cards"}


def only_price(odds):
    (price,) = odds.bets.values()
    return price


@seeds(6, 120)
def test_the_whole_distribution(seed):
    trial = random_trial("odds", seed, kinds=3 + seed % 3 // 2)
    odds = exact.odds(trial.game.shoe, bets=trial.bet, tableau=trial.game.tableau)
    price, (offered, nets) = only_price(odds), trial.expected
    assert (price.offered, price.distribution.chances) == (offered, nets), trial.text
    assert price.house_edge == -reference_bets.mean(nets)
    assert price.variance == reference_bets.variance(nets)
    assert sum(line.expected_return for line in price.lines) == -price.house_edge
    wins = reference.line_chances(["banker.wins", "player.wins"], trial.game.dealt)
    assert [odds.banker, odds.player, odds.tie] == wins

    assert pickle.loads(pickle.dumps(trial.bet)) == trial.bet
    assert only_price(pickle.loads(pickle.dumps(odds))).distribution.chances == nets


@seeds(4, 40)
def test_a_shoe_of_under_six_cards(seed):
    trial = random_trial("short", seed)
    for _ in range(200):
        size = trial.rng.randint(3, 5)
        cards = Counter(trial.rng.choices(["Kh", "Ks", "9d", "9h", "8s", "7d", "6h", "As"], k=size))
        game = replace(trial.game, cards=cards, replacement=False)
        if sum(game.dealt.values()) == 1:
            break
        if size == 5 and trial.rng.random() < 0.1:
            with pytest.raises(InputError, match=f"is {1 - sum(game.dealt.values())}\\."):
                exact.house_edge(trial.bet, game.shoe, tableau=game.tableau)
    else:
        pytest.skip("these rules finish no short shoe")
    offered, nets = reference_bets.price(trial.plain, game.dealt)
    if not offered:
        with pytest.raises(InputError, match="never offered"):
            exact.house_edge(trial.bet, game.shoe, tableau=game.tableau)
        return
    price = only_price(exact.odds(game.shoe, bets=trial.bet, tableau=game.tableau))
    assert (price.offered, price.distribution.chances) == (offered, nets), trial.text
    many = exact.batch_edges(trial.bet, [game.shoe.counts, [8] * 52], tableau=game.tableau)
    assert Fraction(int(many.numerator[0]), int(many.denominator[0])) == price.house_edge


@seeds(1, 50)
def test_a_coup_under_way(seed):
    trial = random_trial("under way", seed)
    game, rng = trial.game, trial.rng
    player, banker = rng.choice(list(game.dealt))
    player, banker = player[: rng.randint(0, 3)], banker[: rng.randint(0, 2)]
    given = rng.choice([None, "size > 4 or banker.wins", "not banker.natural"])
    dealt = {
        hands: chance
        for hands, chance in game.dealt.items()
        if (hands[0][: len(player)], hands[1][: len(banker)]) == (player, banker)
        if given is None or reference.evaluate(given, reference.words(*hands))
    }
    known = {"player": player, "banker": banker, "given": given}
    tableau = replace(game.tableau, player_starts_with=game.first_card)
    if not dealt or not reference_bets.price(trial.plain, dealt)[0]:
        with pytest.raises(InputError, match=r"cannot happen|never offered"):
            exact.odds(game.shoe, bets=trial.bet, tableau=tableau, **known)
        return
    price = only_price(exact.odds(game.shoe, bets=trial.bet, tableau=tableau, **known))
    assert (price.offered, price.distribution.chances) == reference_bets.price(trial.plain, dealt)


def names_of(card):
    """What a sheet may call a card, by how much the bet reads of it."""
    return card, card[0], str(reference.value(card))


@seeds(1, 30)
def test_a_sheet_and_its_effects_of_removal(seed):
    trial = random_trial("sheet", seed)
    game, (offered, nets) = trial.game, trial.expected
    sheet = exact.sheet(trial.bet, game.shoe, tableau=game.tableau)
    assert (sheet.offered, sheet.distribution.chances) == (offered, nets), trial.text
    assert pickle.loads(pickle.dumps(sheet)) == sheet
    for decks in ("1", "inf"):
        edge = exact.house_edge(trial.bet, Shoe.decks(decks), tableau=game.tableau)
        assert sheet.house_edge_by_decks[decks] == edge
    if game.replacement:
        assert sheet.effects_of_removal == {}
        return
    for card in game.cards:
        after = reference_bets.house_edge(trial.plain, game.without(card).dealt)
        effects = [sheet.effects_of_removal.get(name) for name in names_of(card)]
        found = next((effect for effect in effects if effect is not None), None)
        assert found == (None if after is None else sheet.house_edge - after), trial.text


def row_of(cards, columns):
    if columns == 52:
        return [cards[card] for card in DECK]
    if columns == 13:
        return [sum(cards[rank + suit] for suit in "shdc") for rank in reference.RANKS]
    return [sum(n for card, n in cards.items() if reference.value(card) == v) for v in range(10)]


@seeds(3, 40)
def test_batches(seed):
    trial = random_trial("batch", seed, ["value", "rank", "card"][seed % 3])
    huge = Counter({card: count * 10**5 + 1 for card, count in trial.game.cards.items()})
    shoes = [trial.game.cards, random_cards(trial.rng), huge]
    games = [replace(trial.game, cards=cards) for cards in shoes]
    priced = [(game, reference_bets.price(trial.plain, game.dealt)) for game in games]
    priced = [(game, expected) for game, expected in priced if expected[0]]
    options = {"replacement": trial.game.replacement, "tableau": trial.game.tableau}

    for columns in [10, 13, 52][seed % 3 :]:
        rows = [row_of(game.cards, columns) for game, _ in priced]
        many = exact.batch_edges(trial.bet, rows, **options)
        edges = list(map(Fraction, many.numerator.tolist(), many.denominator.tolist()))
        assert edges == [-reference_bets.mean(nets) for _, (_, nets) in priced], trial.text

    rows = exact.batch([Shoe.from_counts(x.cards) for x, _ in priced], bets=trial.bet, **options)
    for row, (_, expected) in zip(rows, priced, strict=True):
        price = only_price(row.odds)
        assert (price.offered, price.distribution.chances) == expected, trial.text


def in_deal_order(player, banker):
    return [player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:]]


@seeds(8, 60)
def test_settling_dealt_coups(seed):
    trial = random_trial("settle", seed)
    game = trial.game
    tableau = replace(game.tableau, player_starts_with=game.first_card)
    for hands in trial.rng.choices(list(game.dealt), k=10):
        from_the_shoe = in_deal_order(*hands)[1 if game.first_card else 0 :]
        coup = exact.deal(from_the_shoe, tableau=tableau)
        nets = {net or 0 for (net,), _ in reference_bets.cases([trial.plain], hands)}
        if len(nets) == 1:
            assert {trial.bet.settle(coup)} == nets, (trial.text, hands)
        else:
            with pytest.raises(InputError, match=f"from {min(nets)} to {max(nets)}"):
                trial.bet.settle(coup)


@pytest.mark.slow
def test_every_catalogue_bet():
    cards = ["9d", "9s", "Kd", "Qd", "7d", "7d", "As", "6h"]
    few_cards = ["9d", "Kd", "Kd", "Kd", "3h", "3h"]  # for bets whose lucky cards have many cases
    prices = exact.catalogue(Shoe.parse(cards)).prices
    assert len(prices) > 80
    dealt = {start: reference.coups(cards, first_card=start) for start in (None, "7")}
    for price in prices.values():
        plain = reference_bets.PlainBet(price.bet.source)
        coups = dealt[plain.first_card]
        if plain.lucky_cards:
            coups = plain.coups(few_cards)
            price = only_price(exact.odds(Shoe.parse(few_cards), bets=price.bet))
        if plain.file.keys() & KEYS_THAT_CHANGE_ROWS or any(x.wins for x in price.bet.lines):
            expected = reference_bets.price(plain, coups)
            assert (price.offered, price.distribution.chances) == expected, price.bet.name
        else:
            expected = reference.line_chances([line.when for line in price.bet.lines], coups)
            assert [line.probability for line in price.lines] == expected, price.bet.name
