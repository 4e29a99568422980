"""Logs as other people's programs write them are read right, or refused with the fix."""

import json
from dataclasses import dataclass
from types import SimpleNamespace

import pytest

import exact
from exact import InputError
from tests.logs.helpers import (
    SHOE_RECORDS,
    SHOES,
    as_tuples,
    hands_of,
    opened,
    records,
    shoe_starts,
    shoes,
    tracked,
    workbook,
)
from tests.made_logs import SUIT_NAMES, as_csv, dealt, numbered, seats, total, winner
from tests.reference import value

COUPS = as_tuples(dealt(60))
RANKS_ALONE = [tuple(tuple(card[0] for card in hand) for hand in coup) for coup in COUPS]


def written(header="player,banker,result", card=str, result=winner):
    rows = [[", ".join(map(card, p)), ", ".join(map(card, b)), result(p, b)] for p, b in COUPS]
    return f"{header}\n{as_csv(rows)}"


def read_whole(log, hands=COUPS):
    assert hands_of(log) == hands
    assert [coup.logged.winner for coup in log] == [winner(*coup) for coup in COUPS]
    assert log.warnings == ()


@pytest.mark.parametrize(
    ("header", "words"),
    [
        ("jugador,banca,ganador", "Jugador Banca Empate"),
        ("cartas_jogador,cartas_banca,resultado", "Jogador Banca Empate"),
        ("joueur,banque,résultat", "Joueur Banque Égalité"),
        ("punto,banco,vincitore", "Punto Banco Pareggio"),
        ("Spieler,Bank,Gewinner", "Spieler Bank Unentschieden"),
        ("Игрок,Банкир,Результат", "Игрок Банкир Ничья"),
        ("플레이어 카드,뱅커 카드,결과", "플레이어 뱅커 타이"),
        ("プレイヤー,バンカー,勝者", "プレイヤー バンカー タイ"),
    ],
)
def test_other_languages(header, words):
    said = dict(zip(["player", "banker", "tie"], words.split(), strict=True))
    read_whole(tracked(written(header, result=lambda p, b: said[winner(p, b)])))


@pytest.mark.parametrize(
    "sentence", ["{}, Player Pair", "Banker pair; {} wins", "{} BP", "You bet on Banker. {} wins!"]
)
def test_a_side_that_is_named_in_passing_is_not_the_winner(sentence):
    read_whole(tracked(written(result=lambda p, b: sentence.format(winner(p, b)))))


@pytest.mark.parametrize(
    "card",
    [
        lambda card: f"{card[0]}({card[1].upper()})",
        lambda card: f"Card(rank={card[0]!r}, suit={SUIT_NAMES[card[1]]!r})",
        lambda card: str(tuple(card)),
        lambda card: str((SUIT_NAMES[card[1]], card[0])),
    ],
)
def test_other_spellings(card):
    read_whole(tracked(written(card=card)))


def test_an_ace_numbered_14_is_not_an_ace_and_a_four():
    log = tracked(written(card=lambda card: "14" if card[0] == "A" else str(numbered(card))))
    read_whole(log, RANKS_ALONE)
    assert "numbered deuce=2" in log.layout


def test_a_spelling_that_is_not_known_is_quoted():
    with pytest.raises(InputError, match=r"no cell of 'player' can be read.*'K 9 = 9'"):
        tracked("player,banker,result\nK 9 = 9,4 3 = 7,Player\n")


def by_seat():
    return [[*seats(p, None, str), *seats(b, None, str), winner(p, b)] for p, b in COUPS]


def test_a_heading_merged_over_a_hand():
    book = workbook([["Player", None, None, "Banker", None, None, "Result"], *by_seat()])
    read_whole(tracked(book))


@pytest.mark.slow
def test_what_pandas_makes():
    pd = pytest.importorskip("pandas")
    book = workbook([["Player", None, None, "Banker", None, None, "Result"], *by_seat()])
    read_whole(exact.track(pd.read_excel(opened(book), "Day 1")))
    read_whole(exact.track(pd.DataFrame(records(COUPS)).iterrows()))
    read_whole(exact.track(pd.DataFrame(records(COUPS)).to_records(index=False)))
    listed = pd.DataFrame({"id": n, "counts": list(shoe)} for n, shoe in enumerate(SHOES))
    assert shoes(listed, order="0-9") == SHOES


def test_an_upper_heading_does_not_reach_the_result():
    header = [["Player", None, None, "Banker"], ["Card 1", "Card 2", "Card 3"] * 2 + ["Result"]]
    read_whole(tracked(workbook(header + by_seat())))


def test_the_first_two_cards_apart_from_the_third():
    def hand(cards):
        return {"initial": cards[:2], "draw": seats(cards, None, str)[2], "total": total(cards)}

    coups = [{"player": hand(p), "banker": hand(b), "winner": winner(p, b)} for p, b in COUPS]
    read_whole(tracked(json.dumps(coups)))


@pytest.mark.parametrize("heading", ["winner", "w"])
@pytest.mark.parametrize("codes", [(True, False, ""), (2, 1, 3), ("x1", "x0", "x2")])
def test_winners_in_codes_are_decoded_by_the_cards(heading, codes):
    code = dict(zip(["player", "banker", "tie"], codes, strict=True))
    log = tracked(written(f"player,banker,{heading}", result=lambda *c: code[winner(*c)]))
    assert f"{codes[0]} is Player".lower() in log.layout.lower() and not log.causes


def test_a_flag_for_one_side_is_no_result():
    text = written(result=lambda *coup: int(winner(*coup) == "player"))
    for columns in ({}, {"result": "result"}):
        log = tracked(text, columns=columns)
        assert not log.causes and log.warnings[0].startswith("Winners were not checked")


def test_a_flag_of_something_else_draws_none():
    text = written("player,banker,drew", result=lambda player, _: len(player) - 2)
    assert tracked(text).warnings == ()


@dataclass
class Card:
    rank: str
    suit: str


@dataclass
class Hand:
    cards: list


class Round:
    def __init__(self, player, banker):
        self.player = Hand([Card(*card) for card in player])
        self.banker = Hand([Card(*card) for card in banker])
        self.winner = winner(player, banker)


@pytest.mark.parametrize(
    "source",
    [
        lambda: [Round(*coup) for coup in COUPS],
        lambda: [SimpleNamespace(**record) for record in records(COUPS)],
        lambda: [(list(map(tuple, p)), list(map(tuple, b)), winner(p, b)) for p, b in COUPS],
    ],
)
def test_a_programs_own_objects(source):
    read_whole(exact.track(source()))


def test_counts_of_cards_that_have_gone_are_not_taken_for_a_shoe():
    counts = {key: count for key, count in SHOE_RECORDS[0].items() if key != "name"}
    gone = json.dumps([{"id": 1, "removed": counts}])
    with pytest.raises(InputError, match=r"'removed.A' seems to count cards that have left"):
        shoes(gone)
    assert shoes(gone, columns={"counts": "2-11"}) == SHOES[:1]
    assert shoes(json.dumps([{"id": 1, "unseen": counts}])) == SHOES[:1]


def test_advice_says_which_function_takes_the_option():
    with pytest.raises(InputError, match=r"order='0-9'.*those of read_shoes\(\)"):
        exact.batch(SHOES)
    with pytest.raises(InputError, match=r"columns=.*those of read_log\(\)"):
        exact.track([{"ours": "K 9", "theirs": "4 3"}])


def test_counts_in_one_list():
    listed = [{"id": n, "counts": [*shoe[1:], shoe[0]]} for n, shoe in enumerate(SHOES)]
    assert shoes(json.dumps(listed), order="A-T") == SHOES
    rows = exact.batch(exact.read_shoes(listed, order="A-T"))
    assert [row.carried for row in rows] == [{"id": "0"}, {"id": "1"}, {"id": "2"}]
    with pytest.raises(InputError, match="give order="):
        shoes(listed)
    with pytest.raises(InputError, match=r"item 4, column 2 \('counts'\).*has 2 counts"):
        shoes([*listed, {"id": 3, "counts": [4, 4]}], order="A-T")


def test_a_list_that_may_not_be_the_shoe_must_be_named():
    both = [{"dealt": SHOES[2], "left": SHOES[1]}]
    with pytest.raises(InputError, match="could be in 'dealt' or 'left'"):
        shoes(both, order="0-9")
    assert shoes(both, order="0-9", columns={"counts": "left"}) == [SHOES[1]]
    with pytest.raises(InputError, match="cards that have left"):
        shoes([{"dealt": SHOES[2]}], order="0-9")


def run_together(face):
    rows = [["".join(map(face, p)), "".join(map(face, b)), winner(p, b)] for p, b in COUPS]
    return "player,banker,result\n" + as_csv(rows)


def test_ranks_that_run_together():
    read_whole(tracked(run_together(lambda card: card[0].replace("T", "10"))), RANKS_ALONE)


def test_values_that_run_together():
    log = tracked(run_together(lambda card: str(value(card))) + "12,118,Player\n")
    assert [card.value for card in list(log)[-1].logged.player] == [1, 2]
    for coup, hands in zip(log, COUPS, strict=False):
        assert [card.value for card in coup.logged.banker] == list(map(value, hands[1]))
        assert not coup.problems


def with_sides(name, figure):
    rows = [[" ".join(p), " ".join(b), figure(p), figure(b)] for p, b in COUPS]
    return f"player,banker,player_{name},banker_{name}\n" + as_csv(rows)


def test_the_size_of_a_hand_is_not_its_total():
    assert hands_of(tracked(with_sides("count", len))) == COUPS


def test_totals_may_be_the_sums_of_the_cards():
    log = tracked(with_sides("sum", lambda hand: sum(map(value, hand))))
    assert [coup.logged.player_total for coup in log] == [total(player) for player, _ in COUPS]


def test_a_flag_for_a_new_shoe():
    rows = [[n % 25 == 0, " ".join(p), " ".join(b)] for n, (p, b) in enumerate(COUPS)]
    assert shoe_starts(tracked("isNewShoe,player,banker\n" + as_csv(rows))) == [1, 26, 51]


def test_a_third_card_that_is_an_object_or_null():
    def fields(side, hand):
        cards = seats(hand, None, lambda card: {"rank": card[0]})
        return {f"{side}Card{seat}": card for seat, card in enumerate(cards, 1)}

    coups = [fields("player", p) | fields("banker", b) for p, b in COUPS]
    assert hands_of(tracked(json.dumps(coups))) == RANKS_ALONE


def test_columns_of_one_name_are_told_apart_by_number():
    with pytest.raises(InputError, match="could be in column 1 or column 3"):
        tracked("player,banker,player,banker\nK 9,4 3,K 8,4 3\n")
