"""What a sheet says is true of the bet that it shows."""

import json
from fractions import Fraction

import pytest

import exact
from tests.helpers import fraction, run, run_json
from tests.sheets.bets import OVERLAPPING, SHOE, bet_of


def text_of(result):
    return exact.render(result, "markdown")


def test_no_text_speaks_of_other_pays():
    said = run("sheet", "banker", "--commission", "4%").stdout
    assert "0.96 to 1" in said and "0.95 to 1" not in said and "5% comm" not in said
    assert "the pays in use differ" in said


@pytest.mark.parametrize("command", [["sheet"], ["odds", "--bet"]])
def test_the_pay_table_is_named(command):
    arguments = [*command, "lucky-6", "--pays", "liberal"]
    assert "Pay table: liberal" in " ".join(run(*arguments).stdout.split())
    data = run_json(*arguments)
    assert (data["bets"]["lucky-6"] if "bets" in data else data)["pay_table"] == "liberal"
    assert "Pay table:" not in run(*command, "lucky-6", "--pays", "12,21").stdout


def test_pay_tables_stand_side_by_side():
    columns = exact.sheet(exact.Bet.load("lucky-6").with_pays("12,21")).to_dict("All pay tables")
    assert {"In use", "macau", "liberal"} <= set(columns)
    data = run_json("sheet", "lucky-6")["by_pay_table"]
    assert round(data["liberal"]["house_edge"]["value"], 6) == 0.116985


def test_for_one_is_shown_as_written():
    said = text_of(exact.sheet(bet_of(("tie", "9 for 1"))))
    assert said.count("| 9 for 1 |") == 3 and "8 to 1" not in said
    assert "| 9.5091 | 10.5091 |" in said  # a tie comes 1 in 10.5091


@pytest.mark.parametrize(
    ("head", "pay", "said"),
    [
        ("", 1, "The first line whose"),
        ('paid = "highest"', 1, "the one that pays most"),
        ('paid = "all"', 1, "the stake comes back once"),
        ('paid = "all"', "2 for 1", "the stake is kept"),
        ('fee = "20%"', 1, "stake and fee together"),
        ('offered_when = "not player.natural"', 1, "for each bet made"),
        ("[random]\ndie = { 1 = 1, 2 = 2 }", "wins die", "Each deal counts 3 times"),
    ],
)
def test_the_conventions_are_the_bets_own(head, pay, said):
    sheet = exact.sheet(bet_of(*((when, pay) for when in OVERLAPPING), head=head), SHOE)
    assert said in text_of(sheet)
    assert ("The first line whose" in text_of(sheet)) is ("paid" not in head)

    table = sheet.to_dict("Return table")
    *paid_back, total = map(Fraction, table["Paid back exact"])
    assert sum(paid_back) == total == sheet.return_to_player


def test_lucky_cards_keep_their_counts_for_json():
    sheet = exact.sheet("multiplier-player")
    assert "Combinations" not in sheet.to_dict("Return table")
    data = json.loads(exact.render(sheet, "json"))
    counts = [int(line["combinations"]) for line in data["lines"]]
    assert sum(counts) == int(data["cases"]) * 4_998_398_275_503_360
    assert fraction(data["fee"]) == Fraction(1, 5)
    assert sum(fraction(each["probability"]) for each in data["lucky_cards"]["how_many"]) == 1


def test_7_up_shows_its_game():
    said = text_of(exact.sheet("seven-up-player"))
    assert "Player's first card is 7" in said and "2.5926%" in said


def test_a_bet_shows_every_key():
    head = """
    also_called = ["Other"]
    paid = "highest"
    fee = "1/3"
    offered_when = "not player.natural"
    player_starts_with = "7"
    parameters = { meter = 2.5 }
    random = { die = { 1 = 1, 2 = 3 } }
    lucky_cards = { how_many = 2, multiplier = 5 }
    define = { prize = "meter + die" }
    """
    bet = bet_of(("tie", "wins prize"), head=head)
    for part in [
        "Other",
        "highest",
        "1/3 of",
        "not player.natural",
        "a 7",
        "| meter | 2.5 |",
        "| die: 2 | 75.0000% |",
        "multiplier: 5",
        "meter + die",
        "wins prize",
    ]:
        assert part in text_of(bet)
    data = json.loads(exact.render(bet, "json"))
    assert (data["paid"], data["player_starts_with"]) == ("highest", "7")
    assert (data["define"], data["lines"][0]["wins"]) == ({"prize": "meter + die"}, "prize")


def test_each_amount_of_a_line_has_a_name_of_its_own_in_csv():
    sheet = exact.sheet(bet_of(("tie", "wins size / 2")))
    assert sheet.to_dict("Return table")["Line"] == ["tie", "tie", "tie", "Anything else", "Total"]
    assert "Return table,tie (2.5 to 1),Probability," in exact.render(sheet, "csv")


def test_a_line_with_several_amounts_has_a_subtotal():
    table = exact.sheet("multiplier-player").to_dict("Return by line")
    odds = exact.odds()
    assert table["Line"] == ["Player wins", "Tie", "Anything else", "Total"]
    chances = [odds.player, odds.tie, odds.banker, 1]
    assert list(map(Fraction, table["Probability exact"])) == chances
    *returns, total = map(Fraction, table["Return exact"])
    assert sum(returns) == total == -exact.house_edge("multiplier-player")
    assert "Return by line" not in text_of(exact.sheet("lucky-6"))


def test_suits_that_act_alike_share_a_column_but_not_in_data():
    sheet = exact.sheet("perfect-pair")
    assert "| Card | Any suit |" in text_of(sheet)
    assert "Effects of removal,A,Hearts," in exact.render(sheet, "csv")
    assert "Clubs" in sheet.to_dict("Effects of removal")
    assert "| Hearts |" in text_of(exact.sheet(bet_of(("player.first.suit == 'h'", 3))))


TINY_DRAWS = "[random]\n" + "".join(f"d{n} = {{ 0 = {10**29}, 1 = 1 }}\n" for n in range(11))
ALL_DRAWN = " + ".join(f"d{n}" for n in range(11)) + " == 11"


@pytest.mark.parametrize(
    ("line", "head", "shoe"),
    [
        (("True", "push"), "", SHOE),
        (("True", "lose"), "", SHOE),
        (("True", "wins meter"), "[parameters]\nmeter = 0", SHOE),
        (("tie", "wins min(meter, 5)"), "[parameters]\nmeter = 2", SHOE),
        (("player.first.value == 3", "wins meter"), "[parameters]\nmeter = 2", SHOE),
        (("tie", 10**9), 'fee = "100%"', exact.Shoe.decks("inf")),
        (("tie", "2/3"), "", exact.Shoe.parse("9 9 9 9")),
        ((ALL_DRAWN, 5), TINY_DRAWS, SHOE),
    ],
    ids=["push", "lose", "empty meter", "cap", "meter never won", "huge", "four cards", "tiny"],
)
def test_extreme_bets_come_in_every_format(line, head, shoe, tmp_path):
    sheet = exact.sheet(bet_of(line, head=head), shoe)
    for extension in ("txt", "csv", "html", "xlsx", "json"):
        exact.save(sheet, path := tmp_path / f"sheet.{extension}")
    data = json.loads(path.read_text())
    assert Fraction(data["house_edge"]["exact"]) == exact.house_edge(sheet.bet, shoe)
