"""Choosing bets, changing their pays and copying their tables."""

import csv
import random
from fractions import Fraction
from urllib.parse import quote

import pytest
from click.testing import CliRunner

import exact
from exact import Bet, Shoe
from exact.bets.bet import families
from exact.cli.group import cli
from tests.calculator.visitor import IN_BROWSER, is_refused, library_figures

pytestmark = IN_BROWSER

PAYS = ["9", "9:1", "9 to 1", "10-for-1", "0 for 1", "17/2", ".5", "8.", "Push", "lose", "evens"]
PAYS += ["-1", "-.5", "-1.01", "9%", "9:0", "1/0", "1.2.3:1", "", "x", "1000000001", "lose 1/2"]
COMMISSIONS = ["4%", "2.75 %", "1/25", "0", "100%", "0.04", "1", "4", "200", "3/2", "-1%"]
COMMISSIONS += ["101%", "", "five", "1/3"]


def scrambles(alphabet):
    generator = random.Random(3)
    return ["".join(generator.choices(alphabet, k=size)) for size in [1, 2, 3, 4, 5] * 4]


def found(visitor):
    return visitor.tab.locator("#families input:visible").evaluate_all("x => x.map(y => y.value)")


def test_the_catalogue_is_listed_by_family_with_what_is_left_out(usual):
    usual.tab.click("#catalogue summary")
    assert usual.texts("#families legend") == [*families(), "Not on this page"]
    keys = [key for keys in families().values() for key in keys]
    assert found(usual) == [key for key in keys if not key.startswith("seven-up")]
    assert usual.text("#left-out") == "7 Up Banker, 7 Up Player, 7 Up Tie"
    usual.go_to("bets=seven-up-tie")
    assert "exact page --bet seven-up-tie" in usual.text("#complaints")


def test_bets_are_found_chosen_and_kept_in_the_address(usual):
    usual.tab.click("#catalogue summary")
    usual.tab.click("#no-bets")
    for words, key in [("tiger p", "tiger-pair"), ("EZ", "ez-banker"), ("fortune 7", "dragon-7")]:
        usual.tab.fill("#search", words)
        assert key in found(usual)
        assert len(found(usual)) < 4
        usual.tab.check(f'#families [value="{key}"]')
    for words, key in [
        ("EZ Baccarat", "ez-banker"),
        ("no commission baccarat", "no-commission-banker"),
        ("banker dragon bonus", "dragon-bonus-banker"),
    ]:
        usual.tab.fill("#search", words)
        assert key in found(usual)
    usual.tab.fill("#search", "roulette")
    assert usual.text("#no-match") == "No bet matches 'roulette'."
    usual.tab.click(f"{usual.open_bet('dragon-7')} .hide")
    assert "&bets=tiger-pair,ez-banker&" in usual.address()
    usual.tab.reload()
    assert usual.figures() == library_figures(Shoe.decks(8), ["tiger-pair", "ez-banker"])


def test_a_page_of_named_bets_holds_just_those(visitor):
    visitor.open_page_of(bets=["tie", "perfect-pair"])
    visitor.tab.click("#catalogue summary")
    assert found(visitor) == ["tie", "perfect-pair"]
    assert visitor.figures() == library_figures(Shoe.decks(8), ["tie", "perfect-pair"])


def test_a_changed_pay_is_priced_marked_kept_and_restored(usual):
    panel = usual.open_bet("lucky-6")
    field = usual.tab.get_by_label("Lucky 6: pay for Three-card 6")
    field.fill("")
    field.press_sequentially("40.5 to 1")
    edge = exact.house_edge(Bet.load("lucky-6").with_pays([12, "40.5"]))
    usual.tab.reload()
    assert usual.figures()["edge:lucky-6"] == str(edge)
    assert usual.texts(".tag:visible") == ["Favours bettor", "Pays changed"]
    assert usual.text("#verdict") == "In the bettor's favour: Lucky 6 (at your pays)."
    usual.open_bet("lucky-6")
    usual.tab.click(f"{panel} .restore")
    assert usual.figures() == library_figures(Shoe.decks(8))
    assert usual.texts(".tag:visible") == []


@pytest.mark.parametrize(
    ("bet", "option", "field", "texts"),
    [
        ("tie", "tie_pays", "tbody:first-of-type", PAYS + scrambles("0159./:- ")),
        ("banker", "commission", ".commission", COMMISSIONS + scrambles("0159./%-")),
    ],
    ids=["pays", "commissions"],
)
def test_pays_are_read_as_the_library_reads_them(usual, bet, option, field, texts):
    panel = usual.open_bet(bet)
    for text in texts:
        usual.enter(f"{panel} {field} input", text)
        refused = is_refused(exact.house_edge, bet, **{option: text})
        assert bool(usual.text(f"{panel} {field} .refusal")) == refused, text
        edge = None if refused else str(exact.house_edge(bet, **{option: text}))
        assert usual.figures().get(f"edge:{bet}") == edge, text


def test_a_refused_pay_withholds_its_figures_until_it_is_mended(usual):
    panel = usual.open_bet("lucky-6")
    usual.enter(f"{panel} tbody:nth-of-type(1) input", "abc")
    usual.enter(f"{panel} tbody:nth-of-type(2) input", "23")
    usual.tap("K")
    usual.enter("#decks", "6")
    usual.tab.click(f"{panel} summary")
    for _ in range(2):
        assert usual.tab.locator(f"{panel} [data-exact]").count() == 0
        assert "'abc' is not a pay" in usual.tab.inner_text(f"{panel} summary")
        usual.tab.reload()
    usual.open_bet("lucky-6")
    usual.enter(f"{panel} tbody:nth-of-type(1) input", "12")
    bet = Bet.load("lucky-6").with_pays([12, 23])
    assert usual.figures()["edge:lucky-6"] == str(exact.house_edge(bet, Shoe.decks(6)))
    assert usual.tab.locator("#complaints").is_hidden()


def test_the_commission_that_a_message_suggests_is_taken(usual):
    panel = usual.open_bet("banker")
    for text in ["4", "abc", "", "200"]:
        usual.enter(f"{panel} .commission input", text)
        suggested = usual.text(f"{panel} .commission .refusal").removesuffix(".").split()[-1]
        usual.enter(f"{panel} .commission input", suggested)
        edge = exact.house_edge("banker", commission=suggested)
        assert usual.figures()["edge:banker"] == str(edge)


def test_no_commission_leads_to_the_games_that_have_none(usual):
    panel = usual.open_bet("banker")
    usual.enter(f"{panel} .commission input", "0%")
    usual.tab.click(f"{panel} .other-games button")
    games = library_figures(Shoe.decks(8), ["ez-banker", "no-commission-banker"])
    assert games.items() <= usual.figures().items()


def copied(visitor):
    text = visitor.tab.evaluate("navigator.clipboard.readText()")
    return list(csv.reader(text.splitlines(), delimiter="\t"))


@pytest.mark.parametrize("way", ["button", "selection"])
def test_a_return_table_is_copied_with_its_pays_and_columns(usual, way):
    usual.tab.evaluate("navigator.clipboard.writeText('')")
    usual.go_to("pays.lucky-6.2=47/2")
    panel = usual.open_bet("lucky-6")
    if way == "button":
        usual.tab.click(f"{panel} .copy")
        assert usual.text(f"{panel} .copied").startswith("Copied")
    else:
        usual.tab.locator(f"{panel} table").select_text()
        usual.tab.keyboard.press("Control+c")
    headings, *rows, total = copied(usual)
    price = exact.odds(bets=Bet.load("lucky-6").with_pays([12, "47/2"])).bets["lucky-6"]
    assert headings == ["Result", "Pays", "Probability", "Return"]
    assert [row[1] for row in rows] == ["12", "23.5", "-1"]
    for (name, _, chance, won), line in zip(rows, price.lines, strict=True):
        assert name == line.name
        assert Fraction(chance) == round(line.probability, 15)
        assert Fraction(won) == round(line.expected_return, 15)
    assert Fraction(total[3]) == round(-price.house_edge, 15)


def test_a_copied_table_passes_the_check_of_tables(usual, tmp_path):
    usual.tab.click(f"{usual.open_bet('lucky-6')} .copy")
    path = tmp_path / "copied.txt"
    path.write_text(usual.tab.evaluate("navigator.clipboard.readText()"))
    result = CliRunner().invoke(cli, ["tables", str(path), "--check", "--bet", "lucky-6"])
    assert result.exit_code == 0, result.output


def test_names_and_the_address_stay_text(visitor):
    name = "=1+1, </script><img src=x onerror=alert(1)><!-- $style & 龍 {bet}"
    bet = Bet(name, (exact.Line(name, "player.pair", 11),), rule=name)
    visitor.open_page_of(bets=[bet, "tie"])
    visitor.tab.click(f"{visitor.open_bet('tie')} .hide")
    visitor.tab.click(".bet summary")
    for selector in [".name", ".rule", ".bet tbody th"]:
        assert visitor.text(selector) == name
    visitor.enter(".bet tbody input", "13")
    visitor.tab.click(".copy")
    assert copied(visitor)[1][:2] == [f"'{name}", "13"]
    visitor.tab.reload()
    assert visitor.figures() == library_figures(Shoe.decks(8), [bet.with_pays(13)])
    visitor.go_to("shoe=" + quote("<img/src/onerror>"))
    assert "'<IMG/SRC/ONERROR>' is not a card" in visitor.text("#complaints")
    assert visitor.tab.locator("img").count() == 0
